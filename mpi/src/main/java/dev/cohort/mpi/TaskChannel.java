package dev.cohort.mpi;

import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.invoke.SerializedLambda;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The messages between an {@link MpiExecutor} on rank 0 and its workers. A worker has one task at a
 * time, and answers each exactly once.
 */
final class TaskChannel implements AutoCloseable {
  private static final int CALL = 0;
  private static final int RUN = 1;
  private static final int INTERRUPT = 2;
  private static final int STOP = 3;
  private static final int RETURNED = 4;
  private static final int THREW = 5;

  // Two communicators, since on one rank both directions have the same source.
  private final Comm orders;
  private final Comm answers;

  TaskChannel(Comm comm) {
    orders = comm.duplicate();
    orders.setErrorHandler(ErrorHandler.THROW);
    ObjectInputFilter users = comm.objectFilter().orElse(info -> Status.UNDECIDED);
    orders.objectFilter(ObjectInputFilter.merge(users, TaskChannel::admit));
    answers = orders.duplicate();
  }

  /** A lambda's form names the class that defines it, which must pass the filter by itself. */
  private static Status admit(ObjectInputFilter.FilterInfo info) {
    Class<?> type = info.serialClass();
    while (type != null && type.isArray()) type = type.getComponentType();
    boolean admitted =
        type == SerializedLambda.class
            || type == StackTraceElement.class
            || type == MpiException.class
            || (type != null
                && Throwable.class.isAssignableFrom(type)
                && type.getModule().equals(Object.class.getModule()));
    return admitted ? Status.ALLOWED : Status.UNDECIDED;
  }

  /** Returns a task as it is now, with all that it captures. */
  Buf<byte[]> copy(Object task) {
    return ObjectMessages.wrap(ObjectMessages.encode(orders, "submit", task));
  }

  /** Has a worker do a task, and passes an interrupt on to it. Returns once the task has ended. */
  @Nullable Object perform(Buf<byte[]> task, boolean returns, int worker) throws Exception {
    orders.send(task, worker, returns ? CALL : RUN);
    Message answer =
        Uninterrupted.matchedProbe(
            answers, worker, Mpi.ANY_TAG, () -> orders.send(Buf.empty(), worker, INTERRUPT));
    if (answer.status().tag() == RETURNED) return answer.receiveObject(Object.class);
    String trace = answer.receiveObject(String.class);
    var standIn =
        new MpiException(ErrorClass.OTHER, "the task on rank " + worker + " threw " + trace);
    Object thrown = null;
    try {
      thrown = Uninterrupted.matchedProbe(answers, worker, THREW).receiveObject(Object.class);
    } catch (MpiException refused) {
      standIn.addSuppressed(refused);
    }
    if (thrown instanceof Error error) throw error;
    throw thrown instanceof Exception exception ? exception : standIn;
  }

  void stop(int worker) {
    orders.send(Buf.empty(), worker, STOP);
  }

  /** Does tasks until it is told to stop, each on a thread of its own so as to hear interrupts. */
  void serve() {
    Thread current = null;
    while (true) {
      Message order = Uninterrupted.matchedProbe(orders, 0, Mpi.ANY_TAG);
      int tag = order.status().tag();
      if (tag == CALL || tag == RUN) {
        current = Thread.ofPlatform().name("cohort-task").daemon().start(() -> answer(order));
        continue;
      }
      order.receive(Buf.empty());
      if (tag == STOP) return;
      if (current != null) current.interrupt();
    }
  }

  private void answer(Message order) {
    try {
      Object task = order.receiveObject(Object.class);
      Object result = null;
      if (order.status().tag() == CALL) {
        result = ((Callable<?>) task).call();
      } else {
        ((Runnable) task).run();
      }
      answers.sendObject(result, 0, RETURNED);
    } catch (Throwable thrown) {
      // The text always arrives. The exception itself may not be sent, or not be admitted.
      answers.sendObject(traceOf(thrown), 0, THREW);
      try {
        answers.sendObject(thrown, 0, THREW);
      } catch (RuntimeException | Error unsendable) {
        answers.sendObject(null, 0, THREW);
      }
    }
  }

  private static String traceOf(Throwable thrown) {
    var text = new StringWriter();
    try {
      thrown.printStackTrace(new PrintWriter(text));
    } catch (RuntimeException unprintable) {
      return thrown.getClass().getName();
    }
    return text.toString();
  }

  @Override
  public void close() {
    orders.close();
    answers.close();
  }
}
