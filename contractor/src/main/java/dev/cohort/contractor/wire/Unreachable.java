package dev.cohort.contractor.wire;

import dev.cohort.contractor.ContractorException;

/** A node cannot be reached. The request may have arrived, and may be repeated. */
public final class Unreachable extends ContractorException {
  private static final long serialVersionUID = 1L;

  /** Makes an exception. */
  public Unreachable(String message) {
    super(message);
  }
}
