package dev.cohort.launcher;

/**
 * How ranks are dealt to hosts, and kept to processors there.
 *
 * @param ranksPerHost the slots of every host, or 0 for each host's own
 * @param byHost whether hosts take a rank each in turn, and not consecutive ranks
 * @param binding the processors of each rank
 */
public record Mapping(int ranksPerHost, boolean byHost, Binding binding) {
  /** Each host's slots are filled before the next one's, and no rank is bound. */
  public static final Mapping DEFAULT = new Mapping(0, false, Binding.NONE);
}
