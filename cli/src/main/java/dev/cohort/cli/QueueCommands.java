package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Job;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.Submission;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The subcommands for contractors. A parser gets them only if they may be what was typed. */
final class QueueCommands {
  private QueueCommands() {}

  static void addTo(CommandLine cohort) {
    cohort.addSubcommand(Cohort.parserOf(new SubmitCommand()));
    for (Object command :
        List.of(
            new JobsCommand(),
            new LogsCommand(),
            new CancelCommand(),
            new ForgetCommand(),
            new NodesCommand(),
            new ExecutiveCommand())) {
      cohort.addSubcommand(Cohort.parserOf(command).setStopAtPositional(false));
    }
  }

  /** Submits a job, and returns the command's status. */
  static int submit(Submission submission, boolean waits, @Nullable Path result) {
    try (Client client = Client.open()) {
      Job job = client.submit(submission);
      if (!waits) {
        System.out.println(job.id());
        return 0;
      }
      System.err.println("cohort: job " + job.id());
      int status = follow(job);
      if (status == 0 && result != null) {
        save(job.result().join(), result);
      }
      return status;
    } catch (ContractorException | CompletionException e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      System.err.println(
          "cohort: " + (cause instanceof ContractorException ? cause.getMessage() : cause));
      return 1;
    }
  }

  private static void save(byte[] result, Path file) {
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      out.write(result);
    } catch (IOException e) {
      throw new ContractorException("cannot write the result: " + e.getMessage(), e);
    }
  }

  /** Streams a job's output to its end, and returns its status. */
  static int follow(Job job) {
    try {
      JobRecord last = job.follow(standardOutput(), System.err);
      if (!last.message().isEmpty()) {
        System.err.println("cohort: " + last.message().stripTrailing());
      }
      return last.status();
    } catch (IOException e) {
      throw brokenOutput(e);
    }
  }

  /** Unlike {@code System.out}, it reports a closed pipe. */
  static OutputStream standardOutput() {
    return new FileOutputStream(FileDescriptor.out);
  }

  static ContractorException brokenOutput(IOException cause) {
    return new ContractorException("cannot write the job's output: " + cause.getMessage(), cause);
  }
}
