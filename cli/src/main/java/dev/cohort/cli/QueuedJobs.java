package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Job;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.Submission;
import dev.cohort.launcher.JavaCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What several subcommands do with a queued job. It needs no picocli, for {@link PlainSubmit}. */
final class QueuedJobs {
  private QueuedJobs() {}

  static Submission submissionOf(JavaCommand command, boolean installed) {
    String program = command.program();
    String[] words = command.arguments().toArray(new String[0]);
    return (installed ? Submission.installed(program, words) : Submission.of(program, words))
        .classPath(command.classPath())
        .jvmOptions(command.options());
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
      int status = printOutput(job, true).status();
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

  /** Prints a job's output, so far or to its end, and any cause of that end. Returns its record. */
  static JobRecord printOutput(Job job, boolean follows) {
    // Unlike System.out, it reports a closed pipe.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    JobRecord last;
    try {
      if (follows) {
        last = job.follow(out, System.err);
      } else {
        job.copyOutput(out, System.err);
        last = job.record();
      }
    } catch (IOException e) {
      throw new ContractorException("cannot write the job's output: " + e.getMessage(), e);
    }
    if (last.hasEnded() && !last.message().isEmpty()) {
      System.err.println("cohort: " + last.message().stripTrailing());
    }
    return last;
  }
}
