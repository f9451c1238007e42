package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Two groups that go through rounds together. In each, every rank takes a step and then hears what
 * all ranks of both groups have to say. A failure is said like anything else, so whichever rank
 * fails, and whatever happens to the line between the roots, all ranks throw and none waits.
 */
public final class Conference implements AutoCloseable {
  private static final String FAILED = "!";
  private static final String HUNG_UP = "?";
  private static final String SAID = "=";
  private static final String LISTENS = "listens";

  /** The classes that keep their identity on the way to the other ranks of a group. */
  private static final List<ErrorClass> CLASSES =
      List.of(
          ErrorClass.OTHER,
          ErrorClass.ARG,
          ErrorClass.GROUP,
          ErrorClass.INTERRUPTED,
          ErrorClass.NO_MEM,
          ErrorClass.PORT,
          ErrorClass.PROC_ABORTED,
          ErrorClass.SPAWN);

  /** A rank's part in a round. It returns one line. */
  interface Step {
    String take() throws IOException;
  }

  /** What all ranks have said, by their places: this group's, and then the other's. */
  record Round(List<String> ours, List<String> theirs) {}

  private final Function<String, List<String>> allGather;
  private final int root;
  private final Line.@Nullable Opener opener;
  private final ErrorClass failureClass;
  private @Nullable Line line;
  private boolean listens;
  private boolean otherGroupFailed;

  /**
   * Makes a rank's end.
   *
   * @param allGather the collective call within this group
   * @param opener null on all ranks but the root
   * @param failureClass the class of the errors that the other group causes
   */
  public Conference(
      Function<String, List<String>> allGather,
      int root,
      Line.@Nullable Opener opener,
      ErrorClass failureClass) {
    this.allGather = allGather;
    this.root = root;
    this.opener = opener;
    this.failureClass = failureClass;
  }

  /** Returns whether a round has failed because of the other group. All ranks agree on that. */
  public boolean hasOtherGroupFailed() {
    return otherGroupFailed;
  }

  /** Returns {@link Line#listens}, after the first round. */
  boolean listens() {
    return listens;
  }

  Round round(Step step) {
    List<String> ours = allGather.apply(attempt(step));
    List<String> reply =
        allGather.apply(opener == null ? "" : swap(opener, ours)).get(root).lines().toList();
    String verdict = reply.getFirst();
    List<String> theirs = reply.subList(1, reply.size());
    if (verdict.startsWith(FAILED)) {
      throw failure(verdict, "");
    }
    otherGroupFailed = true;
    if (verdict.startsWith(HUNG_UP)) {
      throw new MpiException(failureClass, "the other side is lost: " + reason(verdict));
    }
    for (int rank = 0; rank < theirs.size(); rank++) {
      if (theirs.get(rank).startsWith(FAILED)) {
        String why = reason(theirs.get(rank));
        throw new MpiException(failureClass, "on rank " + rank + " of the other side: " + why);
      }
    }
    otherGroupFailed = false;
    for (int rank = 0; rank < ours.size(); rank++) {
      if (ours.get(rank).startsWith(FAILED)) {
        throw failure(ours.get(rank), ours.size() == 1 ? "" : "on rank " + rank + ": ");
      }
    }
    listens = verdict.equals(LISTENS);
    return new Round(contents(ours), contents(theirs));
  }

  private static String attempt(Step step) {
    try {
      return SAID + step.take();
    } catch (IOException | RuntimeException e) {
      return FAILED + describe(e);
    }
  }

  /** Returns a line that says how it went, and then the other group's lines. */
  private String swap(Line.Opener opener, List<String> ours) {
    try {
      if (line == null) {
        line = opener.open();
      }
      String theirs = line.swap(String.join("\n", ours));
      return (line.listens() ? LISTENS : "dials") + "\n" + theirs;
    } catch (InterruptedException | IOException | RuntimeException e) {
      if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
        Thread.currentThread().interrupt();
        return FAILED
            + describe(new MpiException(ErrorClass.INTERRUPTED, "the root was interrupted"));
      }
      return (e instanceof IOException ? HUNG_UP : FAILED) + describe(e);
    }
  }

  private static String describe(Exception failure) {
    int known = failure instanceof MpiException e ? CLASSES.indexOf(e.errorClass()) : 0;
    String why = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    return Words.join(List.of(Math.max(known, 0), why));
  }

  private static MpiException failure(String said, String where) {
    int known = Integer.parseInt(Words.split(said.substring(1)).getFirst());
    return new MpiException(CLASSES.get(known), where + reason(said));
  }

  private static String reason(String said) {
    return Words.split(said).getLast();
  }

  private static List<String> contents(List<String> said) {
    return said.stream().map(each -> each.substring(SAID.length())).toList();
  }

  @Override
  public void close() {
    if (line != null) {
      line.close();
    }
  }
}
