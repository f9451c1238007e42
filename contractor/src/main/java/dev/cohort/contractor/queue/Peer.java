package dev.cohort.contractor.queue;

/** A node as this one reaches it. */
public record Peer(String name, String ssh) {
  static final Peer HERE = new Peer("", "");
}
