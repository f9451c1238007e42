package dev.cohort.mpi;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An executor on rank 0 whose tasks run on the other ranks, each on the first that is free. Tasks,
 * results and exceptions travel as objects, so a task works on copies of what it captures.
 *
 * {@snippet :
 * MpiExecutor.run(world, executor -> IO.println(executor.submit(() -> 6 * 7).get()));
 * }
 */
public final class MpiExecutor implements ExecutorService {
  /** A callable that can travel. Lambdas that are given to {@code submit} get this type. */
  @FunctionalInterface
  public interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

  /** A runnable that can travel. */
  @FunctionalInterface
  public interface Action extends Runnable, Serializable {}

  /** What rank 0 does with the executor. */
  @FunctionalInterface
  public interface Body<E extends Exception> {
    /** Submits tasks, and uses their results. */
    void run(MpiExecutor executor) throws E;
  }

  private final TaskChannel channel;
  private final List<Integer> workers;
  private final Queue<Integer> idle;

  /**
   * One thread for each worker, which stands in for its task: waits, returns and is interrupted.
   */
  private final ExecutorService proxies;

  private MpiExecutor(TaskChannel channel, int ranks) {
    this.channel = channel;
    workers = ranks == 1 ? List.of(0) : IntStream.range(1, ranks).boxed().toList();
    idle = new ConcurrentLinkedQueue<>(workers);
    proxies =
        Executors.newFixedThreadPool(
            workers.size(), Thread.ofVirtual().name("cohort-executor").factory());
  }

  /**
   * Runs the body on rank 0 while the other ranks do its tasks. All ranks call it, and return once
   * the body and its tasks have ended. If the body throws, its tasks are cancelled and interrupted,
   * and rank 0 alone throws the same. A communicator of one rank does the tasks itself.
   */
  public static <E extends Exception> void run(Comm comm, Body<E> body) throws E {
    comm.requireIntra("MpiExecutor.run");
    try (var channel = new TaskChannel(comm)) {
      if (comm.rank() > 0) {
        channel.serve();
        return;
      }
      // Closing this waits for the worker of a lone rank.
      try (ExecutorService local = Executors.newVirtualThreadPerTaskExecutor()) {
        if (comm.size() == 1) local.execute(channel::serve);
        new MpiExecutor(channel, comm.size()).lead(body);
      }
    }
  }

  private <E extends Exception> void lead(Body<E> body) throws E {
    try {
      body.run(this);
    } catch (Throwable e) {
      for (Runnable waiting : shutdownNow()) {
        if (waiting instanceof Future<?> future) future.cancel(false);
      }
      throw e;
    } finally {
      close();
      workers.forEach(channel::stop);
    }
  }

  /** Returns the number of tasks that can run at once. */
  public int workers() {
    return workers.size();
  }

  /** Submits a lambda that has a result. */
  public <T extends @Nullable Object> Future<T> submit(Task<T> task) {
    return submit((Callable<T>) task);
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    return proxies.submit(this.<T>proxy(task, true));
  }

  /** Submits a lambda that has no result. */
  public Future<?> submit(Action task) {
    return submit((Runnable) task);
  }

  @Override
  public Future<?> submit(Runnable task) {
    return proxies.submit(proxy(task, false));
  }

  /** Submits a lambda whose future has a given result. */
  public <T extends @Nullable Object> Future<T> submit(Action task, T result) {
    return submit((Runnable) task, result);
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
    Callable<?> proxy = proxy(task, false);
    return proxies.submit(
        () -> {
          proxy.call();
          return result;
        });
  }

  /** Runs a lambda, whose failure goes to the uncaught exception handler on rank 0. */
  public void execute(Action task) {
    execute((Runnable) task);
  }

  @Override
  public void execute(Runnable task) {
    Callable<?> proxy = proxy(task, false);
    proxies.execute(
        () -> {
          try {
            proxy.call();
          } catch (Exception e) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
          }
        });
  }

  @Override
  public <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks) throws InterruptedException {
    return proxies.invokeAll(proxiesOf(tasks));
  }

  @Override
  public <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    return proxies.invokeAll(proxiesOf(tasks), timeout, unit);
  }

  @Override
  public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    return proxies.invokeAny(proxiesOf(tasks));
  }

  @Override
  public <T extends @Nullable Object> T invokeAny(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return proxies.invokeAny(proxiesOf(tasks), timeout, unit);
  }

  @Override
  public void shutdown() {
    proxies.shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return proxies.shutdownNow();
  }

  @Override
  public boolean isShutdown() {
    return proxies.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return proxies.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return proxies.awaitTermination(timeout, unit);
  }

  private <T extends @Nullable Object> List<Callable<T>> proxiesOf(
      Collection<? extends Callable<T>> tasks) {
    List<Callable<T>> all = new ArrayList<>();
    for (Callable<T> task : tasks) all.add(proxy(task, true));
    return all;
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The result is a copy of what the task returned.
  private <T extends @Nullable Object> Callable<T> proxy(Object task, boolean returns) {
    String name = Objects.requireNonNull(task, "the task is null").getClass().getName();
    if (task instanceof Future) {
      throw new RejectedExecutionException(
          name + " is a future, which cannot complete on another rank; submit its task instead");
    }
    if (!(task instanceof Serializable || task instanceof Record)) {
      throw new RejectedExecutionException(
          name + " is not Serializable or a record; give a lambda the type MpiExecutor.Task");
    }
    Buf<byte[]> copy;
    try {
      copy = channel.copy(task);
    } catch (MpiException e) {
      return () -> {
        throw e;
      };
    }
    return () -> {
      // Only a task that shutdownNow has returned, run by its caller, can find none.
      Integer worker = isTerminated() ? null : idle.poll();
      if (worker == null) throw new RejectedExecutionException("the executor has been shut down");
      try {
        return (T) channel.perform(copy, returns, worker);
      } finally {
        idle.add(worker);
      }
    };
  }
}
