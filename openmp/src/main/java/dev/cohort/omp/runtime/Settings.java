package dev.cohort.omp.runtime;

import dev.cohort.omp.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * OpenMP's control variables, which a team inherits from the thread that starts it.
 *
 * @param threads the size of the next team on this node, then of those nested in it
 * @param schedule what {@code schedule(runtime)} means
 * @param activeLevels how many nested regions may have several threads
 */
public record Settings(List<Integer> threads, Schedule schedule, int activeLevels) {
  /** The most threads of a team on one node. */
  public static final int MOST_THREADS = 4096;

  /** Checks the numbers. */
  public Settings {
    threads = List.copyOf(threads);
    for (int count : threads) {
      requireTeamSize(count);
    }
    if (activeLevels < 0) {
      throw new IllegalArgumentException("the number of active levels cannot be " + activeLevels);
    }
  }

  /** Reads the {@code OMP_} variables of an environment. */
  public static Settings of(Map<String, String> environment) {
    List<Integer> processors = List.of(Runtime.getRuntime().availableProcessors());
    Settings settings = new Settings(processors, new Schedule(Schedule.Kind.STATIC, 0), 1);
    for (String name : List.of("OMP_NUM_THREADS", "OMP_SCHEDULE", "OMP_MAX_ACTIVE_LEVELS")) {
      String value = environment.getOrDefault(name, "").strip();
      try {
        settings = value.isEmpty() ? settings : settings.with(name, value);
      } catch (IllegalArgumentException e) {
        String cause = e instanceof NumberFormatException ? "not a number" : e.getMessage();
        throw new IllegalArgumentException(name + "=" + value + ": " + cause, e);
      }
    }
    return settings;
  }

  /** Returns these settings with another size for the next team. */
  public Settings withThreads(int count) {
    List<Integer> counts = new ArrayList<>(threads);
    counts.set(0, count);
    return new Settings(counts, schedule, activeLevels);
  }

  /** Returns these settings with another schedule. */
  public Settings withSchedule(Schedule other) {
    return new Settings(threads, other, activeLevels);
  }

  /** Returns these settings with another limit on nesting. */
  public Settings withActiveLevels(int levels) {
    return new Settings(threads, schedule, levels);
  }

  /** Returns the settings of the threads in a region. */
  Settings inside() {
    return threads.size() == 1
        ? this
        : new Settings(threads.subList(1, threads.size()), schedule, activeLevels);
  }

  static int requireTeamSize(long threads) {
    if (threads < 1 || threads > MOST_THREADS) {
      throw new IllegalArgumentException(
          "a team has 1 to " + MOST_THREADS + " threads, not " + threads);
    }
    return (int) threads;
  }

  private Settings with(String name, String value) {
    return switch (name) {
      case "OMP_SCHEDULE" -> withSchedule(Schedule.parse(value));
      case "OMP_MAX_ACTIVE_LEVELS" -> withActiveLevels(Integer.parseInt(value));
      default -> {
        List<Integer> counts = new ArrayList<>();
        for (String count : value.split(",", -1)) {
          counts.add(Integer.valueOf(count.strip()));
        }
        yield new Settings(counts, schedule, counts.size());
      }
    };
  }
}
