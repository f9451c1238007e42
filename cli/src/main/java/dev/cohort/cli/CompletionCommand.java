package dev.cohort.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code cohort completion}. */
@Command(
    name = "completion",
    description = "Print the script that completes cohort's words in bash and zsh.",
    footer = "%nPut this line in ~/.bashrc or ~/.zshrc: source <(cohort completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    IO.print(AutoComplete.bash("cohort", Cohort.commandLine()));
  }
}
