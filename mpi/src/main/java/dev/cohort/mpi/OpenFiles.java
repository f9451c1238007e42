package dev.cohort.mpi;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The files that a rank must close when it ends. */
final class OpenFiles {
  private final Set<OpenFile> files = ConcurrentHashMap.newKeySet();
  private volatile @Nullable MpiException failure;

  void add(OpenFile file) {
    files.add(file);
  }

  void remove(OpenFile file) {
    files.remove(file);
  }

  /** Keeps the failure of a close for which no call has waited. */
  void report(MpiException error) {
    failure = error;
  }

  /** Closes them all at once, so that the ranks need not agree on an order. */
  void closeAll() {
    List<OpenFile> left = List.copyOf(files);
    for (OpenFile file : left) file.closeInBackground();
    for (OpenFile file : left) file.settle();
    MpiException error = failure;
    failure = null;
    if (error != null) throw error;
  }

  /** Lets go of them on a rank that has failed. */
  void releaseAll() {
    for (OpenFile file : files) file.release();
  }
}
