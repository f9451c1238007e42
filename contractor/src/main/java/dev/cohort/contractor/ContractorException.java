package dev.cohort.contractor;

/** A request has been refused, or cannot be served. The message is all that the user needs. */
public class ContractorException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes an exception with no cause. */
  public ContractorException(String message) {
    super(message);
  }

  /** Makes an exception. */
  public ContractorException(String message, Throwable cause) {
    super(message, cause);
  }
}
