package dev.cohort.cli;

import java.util.Locale;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code cohort completion}. */
@Command(
    name = "completion",
    description = "Print the script that completes cohort's words in bash and zsh.",
    footer = "%nPut this line in ~/.bashrc or ~/.zshrc: source <(cohort completion)")
final class CompletionCommand implements Runnable {
  /** Picocli lists an enum's constants as Java spells them. */
  private static final Pattern CHOICES = Pattern.compile("(?<=_args=\\()[A-Z_\" ]+(?=\\))");

  @Override
  public void run() {
    String script = AutoComplete.bash("cohort", Cohort.commandLine());
    IO.print(CHOICES.matcher(script).replaceAll(found -> found.group().toLowerCase(Locale.ROOT)));
  }
}
