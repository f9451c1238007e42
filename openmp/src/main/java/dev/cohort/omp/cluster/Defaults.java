package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** Gives the workers the master's locale and time zone, and the properties that it has set. */
final class Defaults {
  private static final Locale.Category[] CATEGORIES = Locale.Category.values();

  private Properties known = (Properties) System.getProperties().clone();
  private volatile boolean changed = true;

  /** Says that the program may be changing them. */
  void change() {
    changed = true;
  }

  /** Returns what the workers must {@link #apply}, which is nothing if they are up to date. */
  Out takeChanges() {
    Out out = new Out();
    if (!changed) {
      return out;
    }
    changed = false;
    out.putString(TimeZone.getDefault().getID()).putString(Locale.getDefault().toLanguageTag());
    for (Locale.Category category : CATEGORIES) {
      out.putString(Locale.getDefault(category).toLanguageTag());
    }
    Properties now = (Properties) System.getProperties().clone();
    Set<String> names = new HashSet<>(now.stringPropertyNames());
    names.addAll(known.stringPropertyNames());
    for (String name : names) {
      String value = now.getProperty(name);
      if (!Objects.equals(value, known.getProperty(name))) {
        out.putString(name).putBoolean(value != null).putString(Objects.toString(value));
      }
    }
    known = now;
    return out;
  }

  static void apply(In in) {
    if (in.hasMore()) {
      TimeZone.setDefault(TimeZone.getTimeZone(in.getString()));
      Locale.setDefault(Locale.forLanguageTag(in.getString()));
      for (Locale.Category category : CATEGORIES) {
        Locale.setDefault(category, Locale.forLanguageTag(in.getString()));
      }
    }
    while (in.hasMore()) {
      String name = in.getString();
      boolean isSet = in.getBoolean();
      String value = in.getString();
      if (isSet) {
        System.setProperty(name, value);
      } else {
        System.clearProperty(name);
      }
    }
  }
}
