package dev.cohort.contractor.queue;

/** The name of an entry on its node. */
public record Key(String id, Role role) {}
