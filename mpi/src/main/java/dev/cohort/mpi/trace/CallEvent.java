package dev.cohort.mpi.trace;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A call, for the Flight Recorder. Loading this class loads much of that. */
@Name("dev.cohort.Call")
@Label("MPI Call")
@Category("Cohort")
@Description("A call that communicates, or that acts on requests")
public final class CallEvent extends Event {
  /** What the Flight Recorder's tools show as "N/A". */
  public static final int NONE = Integer.MIN_VALUE;

  @Label("Call")
  public String call = "";

  @Label("Mode")
  public String mode = "";

  @Label("Rank")
  @Description("The caller's rank in the world")
  public int rank;

  @Label("Communicator")
  public String communicator = "";

  @Label("Peer")
  @Description("The destination, source or root in the communicator, if the call names one")
  public int peer;

  @Label("Tag")
  public int tag;

  @Label("Size")
  @DataAmount
  public long bytes;
}
