package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.conformance.Fixtures.receiveInt;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.ErrorCode;
import dev.cohort.mpi.ErrorHandler;
import dev.cohort.mpi.Group;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Session;
import dev.cohort.mpi.ValueRequest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ErrorTest {
  private final List<Comm> seen = new ArrayList<>();
  private final ErrorHandler recorder = (comm, _) -> seen.add(comm);

  private void assertHandledOnce(Comm comm, ErrorClass errorClass, ThrowingCallable call) {
    assertRefused(errorClass, call);
    assertThat(seen).containsExactly(comm);
    seen.clear();
  }

  @Test
  void standardClassesAreDistinctAndSurviveSerialization() throws Exception {
    List<Integer> numbers = new ArrayList<>();
    for (var field : ErrorClass.class.getFields()) {
      var errorClass = (ErrorClass) field.get(null);
      assertThat(errorClass).hasToString(field.getName());
      assertThat(sent(new MpiException(errorClass, "")).errorClass()).isSameAs(errorClass);
      numbers.add(errorClass.code().number());
    }
    assertThat(numbers).hasSizeGreaterThan(60).doesNotHaveDuplicates();
    assertThat(sent(new MpiException(ErrorClass.define("MINE", "mine").code())).errorClass())
        .isSameAs(ErrorClass.UNKNOWN);
  }

  private static MpiException sent(MpiException error) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(error);
    }
    return (MpiException)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  @MpiTest(ranks = 1)
  void usersDefineClassesAndCodesAndRaiseThem(Comm world) {
    ErrorClass solver = ErrorClass.define("SOLVER", "the solver failed");
    ErrorCode diverged = solver.addCode("the residual grew");
    assertThat(diverged.number()).isNotEqualTo(solver.code().number());
    assertThat(solver.code().description()).isEqualTo("the solver failed");
    assertThat(new MpiException(diverged)).hasMessage("the residual grew");
    world.setErrorHandler(recorder);
    assertHandledOnce(
        world,
        solver,
        () -> {
          throw world.raise(new MpiException(diverged));
        });
    world.setErrorHandler(
        (_, error) -> {
          throw new IllegalStateException(error);
        });
    assertThatThrownBy(() -> world.send(one(0), 1, 0)).isInstanceOf(IllegalStateException.class);
  }

  @MpiTest(ranks = 2)
  void aHandlerSeesEachErrorOnce(Comm world) {
    world.setErrorHandler(recorder);
    for (Style style : Style.values()) {
      assertHandledOnce(
          world, ErrorClass.RANK, () -> style.run(world, on -> on.send(one(0), 2, 0)));
      assertHandledOnce(
          world, ErrorClass.ROOT, () -> style.run(world, on -> on.broadcast(one(0), 2)));
    }
    for (int i = 0; i < 3; i++) {
      world.send(Buf.of(new int[2]), right(world), 0);
    }
    assertHandledOnce(
        world, ErrorClass.TYPE, () -> world.receive(Buf.of(new long[1]), left(world), 0));
    assertHandledOnce(world, ErrorClass.TRUNCATE, () -> receiveInt(world, left(world), 0));
    assertHandledOnce(
        world,
        ErrorClass.TRUNCATE,
        () -> Request.awaitAll(world.async().receive(one(0), left(world), 0)));
    assertHandledOnce(world, ErrorClass.TAG, () -> world.probe(0, -1));
    assertHandledOnce(world, ErrorClass.TYPE, () -> world.sendObject(new Object(), 0, 0));
    assertHandledOnce(world, ErrorClass.COUNT, () -> world.limitSendBuffer(-1));
    assertHandledOnce(world, ErrorClass.ARG, () -> world.split(-1, 0));
    assertHandledOnce(world, ErrorClass.TAG, () -> world.createGroup(world.group(), -1));
    assertHandledOnce(world, ErrorClass.COMM, () -> world.merge(true));
    assertHandledOnce(world, ErrorClass.COMM, () -> world.createIntercomm(0, null, 0, 0));
    assertHandledOnce(world, ErrorClass.GROUP, () -> world.createIntercomm(0, world, 0, 0));
  }

  @MpiTest(ranks = 2)
  void everyNewCommunicatorInheritsTheHandler(Comm world) {
    world.setErrorHandler(recorder);
    Comm inter = world.split(world.rank(), 0).createIntercomm(0, world, right(world), 0);
    ValueRequest<Comm> later = world.duplicateAsync();
    List<Comm> made =
        List.of(
            world.duplicate(),
            world.create(world.group()),
            world.createGroup(world.group(), 0),
            inter.duplicate(),
            inter.merge(true),
            inter);
    world.setErrorHandler(ErrorHandler.THROW);
    assertThat(later.value().errorHandler()).isSameAs(recorder);
    for (Comm comm : made) {
      assertHandledOnce(comm, ErrorClass.TAG, () -> comm.send(one(0), 0, -1));
      comm.close();
      assertHandledOnce(comm, ErrorClass.COMM, comm::duplicate);
      assertHandledOnce(comm, ErrorClass.COMM, comm::duplicateAsync);
      assertHandledOnce(comm, ErrorClass.COMM, () -> comm.createGroup(comm.group(), 0));
    }
  }

  @MpiTest(ranks = 2)
  void aHandlerNeverSeesAHiddenCommunicator(Comm world) {
    Comm inter = world.self().createIntercomm(0, world, right(world), 0);
    inter.duplicate().close();
    inter.setErrorHandler(recorder);
    assertHandledOnce(
        inter, ErrorClass.NOT_SAME, world.rank() == 0 ? inter::duplicate : () -> inter.split(0, 0));
    try (Session session = Session.open()) {
      session.setErrorHandler(recorder);
      assertHandledOnce(world.self(), ErrorClass.GROUP, () -> session.createComm(Group.EMPTY, ""));
      assertHandledOnce(
          world.self(),
          ErrorClass.GROUP,
          () -> session.createIntercomm(world.group(), world.group(), ""));
      assertThat(session.createComm(world.group(), "").errorHandler()).isSameAs(recorder);
    }
  }

  @Test
  @Timeout(60)
  void abortEndsTheJobEvenIfTheErrorIsCaught() {
    assertRefused(
        ErrorClass.RANK,
        () ->
            Mpi.run(
                2,
                world -> {
                  world.setErrorHandler(ErrorHandler.ABORT);
                  if (world.rank() == 0) {
                    assertRefused(ErrorClass.RANK, () -> world.send(one(0), 7, 0));
                  }
                  receiveInt(world, left(world), 0);
                }),
        "send",
        "7");
  }
}
