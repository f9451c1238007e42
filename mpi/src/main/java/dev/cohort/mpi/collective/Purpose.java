package dev.cohort.mpi.collective;

/**
 * What a collective call is a part of. Calls with different purposes never match, so that none
 * takes another's bookkeeping for data.
 */
public enum Purpose {
  DATA(""),
  OBJECTS("objects"),
  INFERRED_COUNTS("inferred counts"),

  // From here on, the text is the name of the user's call.
  REDUCE_OBJECTS("reduceObjects"),
  ALL_REDUCE_OBJECTS("allReduceObjects"),
  SCAN_OBJECTS("scanObjects"),

  // From here on, the call is within one group and has no root; see CallStamp.
  DUPLICATE("duplicate"),
  SPLIT("split"),
  SPLIT_SHARED("splitShared"),
  CREATE("create"),
  CREATE_GROUP("createGroup"),
  CREATE_COMM("createComm"),
  CREATE_INTERCOMM("createIntercomm"),
  MERGE("merge"),
  CARTESIAN("cartesian"),
  SUB("sub"),
  GRAPH("graph"),
  ADJACENT_GRAPH("adjacentGraph"),
  DISTRIBUTED_GRAPH("distributedGraph"),
  SPAWN("spawn"),
  SPAWN_MULTIPLE("spawnMultiple"),
  ACCEPT("accept"),
  CONNECT("connect"),
  OPEN("open"),
  WINDOW_CREATE("Window.create"),
  WINDOW_ALLOCATE("Window.allocate"),
  WINDOW_ALLOCATE_SHARED("Window.allocateShared"),
  WINDOW_DYNAMIC("Window.dynamic"),
  FENCE("fence"),
  REGISTER("register"),
  FREE("free");

  private static final Purpose[] ALL = values();

  final String text;

  Purpose(String text) {
    this.text = text;
  }

  /** Returns the purpose of a user's call, which its nonblocking form has too. */
  public static Purpose of(String call) {
    String name = call.replace("Async", "");
    for (Purpose purpose : ALL) {
      if (purpose.text.equals(name)) {
        return purpose;
      }
    }
    throw new IllegalArgumentException(call + " has no purpose of its own");
  }

  boolean namesCall() {
    return compareTo(REDUCE_OBJECTS) >= 0;
  }
}
