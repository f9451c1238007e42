package dev.cohort.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lists of hosts, and the hostfiles of Open MPI, Hydra, MPJ Express and PBS. */
public final class Hosts {
  private static final int LONGEST_FILE = 16 << 20;
  private static final Pattern COMMENT = Pattern.compile("(#|//)\\V*|(?s)/\\*.*?(\\*/|\\z)");

  /** An IPv6 address has several colons, and needs brackets before a count. */
  private static final Pattern NAME_AND_COUNT =
      Pattern.compile("([^:\\[]*|(?:[^:]*@)?\\[[^\\]]*:[^\\]]*\\])(?::([^:]*))?");

  /** What a host's entry says. Its slots are 1 unless they are given. */
  private record Entry(Host host, boolean isBare) {}

  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Set<String> excluded = new HashSet<>();
  private boolean isOpenMpis;

  private Hosts() {}

  /** Reads a list such as {@code a:4,b}. A host without a count has one slot for each mention. */
  public static List<Host> parse(String list) {
    Hosts hosts = new Hosts();
    String source = "the list '" + list + "'";
    try {
      for (String item : list.split(",", -1)) {
        hosts.addLine(item);
      }
    } catch (LaunchException e) {
      throw new LaunchException(source + ": " + e.getMessage(), e);
    }
    return hosts.all(1, source);
  }

  /**
   * Reads a hostfile.
   *
   * @param bareSlots the slots of a host that is named once, with no count. If another line has
   *     {@code slots=}, a 1 here gives way to Open MPI's rule, {@link Host#CORES}.
   */
  public static List<Host> read(Path file, int bareSlots) {
    try (InputStream bytes = Files.newInputStream(file)) {
      String text = new String(bytes.readNBytes(LONGEST_FILE), UTF_8);
      if (bytes.read() >= 0) {
        throw new LaunchException(file + " is over 16 MiB, and so no hostfile");
      }
      return read(text, bareSlots, file.toString());
    } catch (NoSuchFileException e) {
      throw new LaunchException("there is no hostfile " + file, e);
    } catch (IOException e) {
      throw new LaunchException("cannot read the hostfile " + file + ": " + e, e);
    }
  }

  static List<Host> read(String text, int bareSlots, String source) {
    if (text.indexOf(0) >= 0) {
      throw new LaunchException(source + " is not plain text: save it as UTF-8");
    }
    Hosts hosts = new Hosts();
    String bare = COMMENT.matcher(text).replaceAll(found -> found.group().replaceAll("\\V", ""));
    String[] lines = bare.split("\\R", -1);
    for (int i = 0; i < lines.length; i++) {
      try {
        hosts.addLine(lines[i]);
      } catch (LaunchException e) {
        throw new LaunchException(source + ", line " + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    return hosts.all(hosts.isOpenMpis && bareSlots == 1 ? Host.CORES : bareSlots, source);
  }

  private void addLine(String line) {
    // Editors and web pages leave spaces that are wide, or have no width.
    String spaced = line.replaceAll("[\\h\\p{Cf}\\x1A]+", " ").replace("\"", "").strip();
    if (spaced.isEmpty()) {
      return;
    }
    String[] words = spaced.replaceAll(" ?([=:]) ?", "$1").split(" ", -1);
    if (words[0].startsWith("^")) {
      excluded.add(new Host(words[0].substring(1), 1).key());
      return;
    }
    Map<String, String> fields = new LinkedHashMap<>();
    String login = words[0];
    Matcher first = NAME_AND_COUNT.matcher(login);
    if (first.matches()) {
      login = first.group(1).replaceAll("[\\[\\]]", "");
      if (first.group(2) != null) {
        fields.put("slots", first.group(2));
      }
    }
    for (int i = 1; i < words.length; i++) {
      addField(words[i], fields);
    }
    add(fields.containsKey("user") ? fields.get("user") + "@" + login : login, fields);
  }

  private void addField(String word, Map<String, String> fields) {
    String[] parts = word.matches("[0-9]+") ? new String[] {"", word} : word.split("=", 2);
    String name = parts.length == 1 ? "?" : parts[0].toLowerCase(Locale.ROOT).replace('-', '_');
    String field =
        switch (name) {
          case "", "slots", "cpu", "count" -> "slots";
          case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" -> "max";
          case "user", "username", "user_name" -> "user";
          // These describe the machine, which its own system does better.
          case "binding", "ifhn", "boards", "sockets", "cores" -> name;
          case "sockets_per_board", "cores_per_socket", "port" -> name;
          default ->
              throw new LaunchException(
                  "cannot understand '" + word + "': write one HOST, HOST:N or HOST slots=N");
        };
    isOpenMpis |= name.contains("slots");
    if (fields.put(field, parts[1]) != null) {
      throw new LaunchException("'" + word + "' repeats what the line has said");
    }
  }

  private void add(String login, Map<String, String> fields) {
    String most = fields.get("max");
    String given = fields.getOrDefault("slots", most);
    int slots =
        switch (given) {
          case null -> 1;
          case "*", "auto" -> Host.CORES;
          default -> number(given);
        };
    int port = number(fields.getOrDefault("port", "0"));
    Host host = new Host(login, port, slots, most == null ? Host.UNLIMITED : number(most));
    entries.merge(host.key(), new Entry(host, given == null), Hosts::sum);
  }

  private static Entry sum(Entry first, Entry second) {
    Host a = first.host;
    Host b = second.host;
    int slots = Math.min(a.slots(), b.slots()) < 0 ? Host.CORES : sum(a.slots(), b.slots());
    return new Entry(new Host(a.login(), a.port(), slots, sum(a.maxSlots(), b.maxSlots())), false);
  }

  private static int sum(int a, int b) {
    return Math.clamp((long) a + b, 0, Host.UNLIMITED);
  }

  private static int number(String word) {
    if (!word.matches("[0-9]{1,9}")) {
      throw new LaunchException("'" + word + "' is not a whole number");
    }
    return Integer.parseInt(word);
  }

  private List<Host> all(int bareSlots, String source) {
    List<Host> hosts = new ArrayList<>();
    for (Entry entry : entries.values()) {
      if (entry.host.slots() != 0 && !excluded.contains(entry.host.key())) {
        hosts.add(entry.isBare ? entry.host.withSlots(bareSlots) : entry.host);
      }
    }
    if (hosts.isEmpty()) {
      throw new LaunchException(source + " names no host with a slot");
    }
    return List.copyOf(hosts);
  }
}
