package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cohort.mpi.os.Libc;
import java.io.IOException;

/** PMI messages on the socket that Slurm or Hydra leaves open for a process. */
final class PmiDescriptor implements PmiChannel {
  private final int descriptor;
  private final StringBuilder input = new StringBuilder();

  PmiDescriptor(int descriptor) {
    this.descriptor = descriptor;
  }

  @Override
  public synchronized void send(PmiMessage message) throws IOException {
    Libc.write(descriptor, (message.line() + "\n").getBytes(US_ASCII));
  }

  @Override
  public PmiMessage receive() throws IOException {
    int end;
    while ((end = input.indexOf("\n")) < 0) {
      input.append(new String(Libc.read(descriptor), US_ASCII));
    }
    PmiMessage message = new PmiMessage(input.substring(0, end));
    input.delete(0, end + 1);
    return message;
  }

  @Override
  public void close() {
    // It is used until the process exits.
  }
}
