import dev.cohort.omp.*;
import java.util.*;
import java.util.concurrent.atomic.*;

/** Programs that two nodes cannot run. The last iteration of each loop is the worker's. */
class Refused {
  public static void main(String[] names) throws Exception {
    Omp.setNumThreads(2);
    ((Runnable) Class.forName("Refused$" + names[0]).getDeclaredConstructor().newInstance()).run();
  }

  static class ChangedList implements Runnable {
    public void run() {
      List<Integer> found = new ArrayList<>();
      //omp parallel for
      for (int i = 0; i < 2; i++) {
        //omp critical
        found.add(i);
      }
    }
  }

  static class ChangedView implements Runnable {
    public void run() {
      List<Integer> slots = Arrays.asList(0, 0);
      //omp parallel for
      for (int i = 1; i >= 0; i--) if (i == 0) slots.set(i, 7);
    }
  }

  static class ChangedOrder implements Runnable {
    public void run() {
      Map<String, Integer> recent = new LinkedHashMap<>(4, 1, true);
      recent.put("a", 1);
      recent.put("b", 2);
      //omp parallel for
      for (int i = 0; i < 2; i++) if (i == 1) recent.get("a");
      System.out.println(recent);
    }
  }

  static class CapturedAtomic implements Runnable {
    public void run() {
      AtomicLong hits = new AtomicLong();
      //omp parallel for
      for (int i = 0; i < 2; i++) hits.incrementAndGet();
    }
  }

  static class StaticRandom implements Runnable {
    static final Random DICE = new Random(1);

    public void run() {
      //omp parallel for
      for (int i = 0; i < 2; i++) if (i == 1) DICE.nextInt();
    }
  }

  static class PrintedRecord implements Runnable {
    record Job(AtomicLong done) {}

    public void run() {
      Job job = new Job(new AtomicLong());
      //omp parallel for
      for (int i = 0; i < 2; i++) System.out.println(job);
    }
  }

  static class ViewOfWorker implements Runnable {
    public void run() {
      Object[] views = new Object[2];
      String[] names = {"a", "b"};
      //omp parallel for
      for (int i = 0; i < 2; i++) views[i] = Arrays.asList(names);
    }
  }

  static class Synchronized implements Runnable {
    public void run() {
      int[] total = {0};
      //omp parallel for
      for (int i = 0; i < 2; i++) {
        synchronized (total) {
          total[0]++;
        }
      }
    }
  }

  static class Volatile implements Runnable {
    volatile boolean done;

    public void run() {
      //omp parallel for
      for (int i = 0; i < 2; i++) if (i == 1) done = true;
    }
  }

  static class StartedThread implements Runnable {
    public void run() {
      //omp parallel
      Thread.startVirtualThread(() -> {});
    }
  }

  static class TwoOperators implements Runnable {
    public void run() {
      long mixed = 1;
      //omp parallel for
      for (int i = 0; i < 2; i++) {
        if (i == 0) {
          //omp critical
          mixed += 2;
        } else {
          //omp critical
          mixed ^= 4;
        }
      }
    }
  }

  static class ReadInUpdate implements Runnable {
    public void run() {
      long[] counts = new long[2];
      long sum = 0;
      //omp parallel for
      for (int i = 0; i < 2; i++) {
        if (i == 0) {
          //omp critical
          counts[1]++;
        } else {
          //omp critical
          sum += counts[0];
        }
      }
    }
  }

  static class LateInitialiser implements Runnable {
    static class Clock {
      static final long START = System.nanoTime();
    }

    public void run() {
      long[] times = new long[2];
      //omp parallel for
      for (int i = 0; i < 2; i++) times[i] = Clock.START;
    }
  }
}
