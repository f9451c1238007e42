package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Interceptor;
import dev.cohort.mpi.Interceptor.Call;
import dev.cohort.mpi.Interceptor.Mode;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.UserOperation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

public class InterceptorTest {
  private static final int NONE = Mpi.UNDEFINED;

  /** The methods that involve no other rank and no operation. */
  private static final Set<String> LOCAL =
      Set.of(
          "rank",
          "heap",
          "processes",
          "barrierGroup",
          "size",
          "group",
          "self",
          "async",
          "persistent",
          "objectFilter",
          "limitSendBuffer",
          "isInter",
          "remoteSize",
          "remoteGroup",
          "compare",
          "name",
          "setName",
          "info",
          "setInfo",
          "attributes",
          "errorHandler",
          "setErrorHandler",
          "raise",
          "intercept",
          "abort",
          "toString",
          "status");

  /** Keeps the calls on each communicator. */
  public static final class Recorder implements Interceptor {
    static final Map<Comm, List<Call>> CALLS = new ConcurrentHashMap<>();

    @Override
    public void intercept(Call call, Runnable proceed) {
      CALLS.computeIfAbsent(call.comm(), _ -> new CopyOnWriteArrayList<>()).add(call);
      proceed.run();
    }
  }

  private static List<Call> record(Comm comm) {
    List<Call> calls = new CopyOnWriteArrayList<>();
    comm.intercept(
        (call, proceed) -> {
          calls.add(call);
          proceed.run();
        });
    return calls;
  }

  @MpiTest(ranks = 1)
  void everyCommunicatingMethodIsSeenOnce(Comm world) throws Exception {
    List<String> wrong = new ArrayList<>();
    List<Function<Comm, Object>> targets =
        List.of(
            comm -> comm,
            Comm::async,
            Comm::persistent,
            comm -> comm.matchedProbe(0, 0),
            comm -> comm.async().barrier(),
            Comm::duplicateAsync,
            comm -> comm.persistent().barrier(),
            comm -> comm.sendPartitioned(one(0), 1, Mpi.PROC_NULL, 0),
            comm -> comm.receivePartitioned(one(0), 1, Mpi.PROC_NULL, 0));
    for (var target : targets) {
      for (Method method : target.apply(withMessage(world)).getClass().getMethods()) {
        if (method.getDeclaringClass() == Object.class || LOCAL.contains(method.getName()))
          continue;
        Comm comm = withMessage(world);
        Object on = target.apply(comm);
        if (method.getName().equals("sendSynchronous")) {
          comm.receive(one(0), 0, 0);
          comm.async().receive(one(0), 0, 0);
        }
        Object[] arguments =
            Arrays.stream(method.getParameterTypes()).map(type -> argument(type, comm)).toArray();
        if (method.getName().equals("graph")) arguments[0] = new int[] {1};
        List<Call> calls = record(world);
        String outcome = "";
        try {
          method.invoke(on, arguments);
        } catch (InvocationTargetException e) {
          outcome = " after " + e.getCause(); // A call that fails must be seen too.
        }
        world.intercept(null);
        if (!calls.stream().map(Call::name).toList().equals(List.of(method.getName()))
            || calls.getFirst().comm() != comm) {
          wrong.add(method + " gave " + calls + outcome);
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  private static Comm withMessage(Comm world) {
    Comm comm = world.duplicate();
    comm.send(one(0), 0, 0);
    return comm;
  }

  private static Object argument(Class<?> type, Comm comm) {
    PersistentRequest request = comm.persistent().send(one(0), Mpi.PROC_NULL, 0);
    Map<Class<?>, Object> simple =
        Map.of(
            int.class,
            0,
            long.class,
            0L,
            double.class,
            0.0,
            boolean.class,
            false,
            Object.class,
            "",
            Class.class,
            String.class,
            int[].class,
            new int[] {0},
            long[].class,
            new long[] {1},
            boolean[].class,
            new boolean[1]);
    if (simple.containsKey(type)) return simple.get(type);
    return Stream.of(
            one(0),
            Blocks.of(one(0), new long[] {1}),
            Op.SUM,
            comm,
            comm.group(),
            List.of(request),
            new PersistentRequest[] {request},
            (UserOperation) UserOperation.Run::complete,
            (Consumer<Object>) _ -> {},
            (BinaryOperator<Object>) (a, _) -> a)
        .filter(type::isInstance)
        .findFirst()
        .orElseThrow(() -> new AssertionError("no sample of " + type));
  }

  @MpiTest
  void callsAreDescribedUntilTheInterceptorIsRemoved(Comm world) {
    int peer = right(world);
    List<Call> calls = record(world);
    Request in = world.async().receive(Buf.of(new int[3]), Mpi.ANY_SOURCE, 7);
    world.send(one(1), peer, 7);
    in.await();
    world.persistent().broadcast(Buf.of(new long[2]), 1);
    world.allReduce(1.0, Op.SUM);
    world.sendReceive(one(0), peer, 8, Buf.of(new int[2]), peer, 8);
    world.async().generalized(run -> run.complete(world.probe(Mpi.PROC_NULL, 9)));
    world.intercept(null);
    world.barrier();
    assertThat(calls)
        .containsExactly(
            new Call("receive", Mode.NONBLOCKING, world, Mpi.ANY_SOURCE, 7, 12),
            new Call("send", Mode.BLOCKING, world, peer, 7, 4),
            new Call("await", Mode.ON_REQUESTS, world, NONE, NONE, 0),
            new Call("broadcast", Mode.PERSISTENT, world, 1, NONE, 16),
            new Call("allReduce", Mode.BLOCKING, world, NONE, NONE, 8),
            new Call("sendReceive", Mode.BLOCKING, world, peer, 8, 4),
            new Call("generalized", Mode.NONBLOCKING, world, NONE, NONE, 0),
            new Call("probe", Mode.BLOCKING, world, Mpi.PROC_NULL, 9, 0));
  }

  @MpiTest
  void anInterceptorMakesCallsOfItsOwn(Comm world) {
    Comm own = world.duplicate();
    List<Integer> sums = new ArrayList<>();
    world.intercept(
        (_, proceed) -> {
          sums.add(own.allReduce(10, Op.SUM));
          proceed.run();
          own.send(one(0), right(own), 99);
          own.receive(one(0), Mpi.ANY_SOURCE, 99);
        });
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
    world.send(one(5), right(world), 3);
    assertThat(world.receive(one(0), left(world), Mpi.ANY_TAG).tag()).isEqualTo(3);
    world.intercept(null);
    assertThat(sums).containsExactly(20, 20, 20);
  }

  @MpiTest(ranks = 1)
  void anInterceptorCanNeitherSkipNorRepeatACallNorHideItsError(Comm world) {
    world.intercept((_, _) -> {});
    assertThatThrownBy(() -> world.allReduce(1, Op.SUM))
        .hasMessageContaining("did not make allReduce");
    world.intercept(
        (_, proceed) -> {
          proceed.run();
          proceed.run();
        });
    assertThatThrownBy(world::barrier).hasMessageContaining("barrier twice");
    world.intercept((_, proceed) -> assertRefused(ErrorClass.RANK, proceed::run));
    assertRefused(ErrorClass.RANK, () -> world.send(one(0), 1, 0));
    world.intercept(null);
  }

  @MpiTest(
      mode = MpiTest.Mode.PROCESSES,
      jvmOptions = "-Dcohort.interceptor=dev.cohort.conformance.InterceptorTest$Recorder")
  void thePropertyInstallsOne(Comm world) {
    world.broadcast(1, 0);
    assertThat(Recorder.CALLS.get(world))
        .endsWith(new Call("broadcast", Mode.BLOCKING, world, 0, NONE, 4));
  }
}
