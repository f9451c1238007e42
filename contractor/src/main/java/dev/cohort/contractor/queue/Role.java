package dev.cohort.contractor.queue;

/**
 * What a node does for a job. A job passes from role to role, each with an entry of its own, even
 * where one node has them all.
 */
public enum Role {
  /** It was submitted here, and is to wait on another node. */
  SENDER,
  /** It waits here for any of its nodes, and has its pool here. */
  KEEPER,
  /** It runs here. */
  RUNNER,
  /** It was submitted here, and handed to Slurm. */
  SLURM;

  Role next() {
    return this == SENDER ? KEEPER : RUNNER;
  }

  Role previous() {
    return this == RUNNER ? KEEPER : SENDER;
  }
}
