package dev.cohort.contractor.queue;

/**
 * What a node knows of its connection to another. Of one that is being dialled it knows nothing.
 */
sealed interface Reach {
  /** The connection stands, and leads to a store of that identity. */
  record Up(Port port, String queue) implements Reach {}

  /** It has failed. */
  record Down(String why) implements Reach {}
}
