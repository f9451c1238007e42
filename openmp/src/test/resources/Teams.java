import dev.cohort.omp.Omp;
import java.util.*;
import java.util.concurrent.*;

/** What a serial run cannot show: that several threads run, and which. */
class Teams {
  static int own = 7;
  //omp threadprivate(own)

  static Object sizes() {
    int[] sizes = new int[5];
    int two = 2;
    //omp parallel
    //omp atomic
    sizes[0]++;
    //omp parallel num_threads(two)
    //omp atomic
    sizes[1]++;
    //omp parallel if(two > 2) num_threads(4)
    //omp atomic
    sizes[2]++;
    Omp.setNumThreads(4);
    //omp parallel
    //omp master
    {
      sizes[3] = Omp.getNumThreads();
      //omp parallel
      sizes[4] = Omp.getNumThreads();
    }
    return sizes;
  }

  static Object owners() {
    char[] blocks = new char[7], chunks = new char[7];
    //omp parallel for
    for (int i = 0; i < 7; i++) blocks[i] = (char) ('0' + Omp.getThreadNum());
    Omp.setSchedule(dev.cohort.omp.Schedule.Kind.STATIC, 2);
    //omp parallel for schedule(runtime)
    for (int i = 0; i < 7; i++) chunks[i] = (char) ('0' + Omp.getThreadNum());
    return List.of(new String(blocks), new String(chunks));
  }

  static Object ownCopies() {
    int[] kept = new int[3], first = new int[3], work = {1};
    Set<int[]> copies = ConcurrentHashMap.newKeySet();
    //omp parallel private(work)
    {
      first[Omp.getThreadNum()] = own;
      own = 10 + Omp.getThreadNum();
      work[0] = 5;
      copies.add(work);
    }
    //omp parallel
    kept[Omp.getThreadNum()] = own;
    return new Object[] {kept, first, copies.size(), work[0]};
  }

  static Object noWait() throws InterruptedException {
    CountDownLatch passed = new CountDownLatch(1);
    boolean overtaken = false;
    //omp parallel
    {
      //omp for nowait
      for (int i = 0; i < 1; i++) {
        //omp critical
        overtaken = passed.await(20, TimeUnit.SECONDS);
      }
      passed.countDown();
    }
    return overtaken;
  }

  static Object tasksRunAtOnce() throws Exception {
    CyclicBarrier both = new CyclicBarrier(2);
    //omp parallel
    //omp single
    for (int i = 0; i < 2; i++) {
      //omp task
      both.await(20, TimeUnit.SECONDS);
    }
    return !both.isBroken();
  }
}
