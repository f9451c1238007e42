package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.page.Pages;
import dev.cohort.omp.cluster.replica.Replicas;
import dev.cohort.omp.cluster.wire.Post;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One node's share of the memory: its large arrays, its small variables, and their lock. */
final class Memory {
  final Post post;
  final Pages pages;
  final Replicas replicas;

  /** Whether a region is running on all nodes. */
  volatile boolean inRegion;

  private final ReentrantLock lock = new ReentrantLock();

  Memory(Post post, ClassLoader loader) {
    this.post = post;
    pages = new Pages(post, lock);
    replicas = new Replicas(post, pages, loader);
  }

  /** Does something while no other thread of the node faults or synchronises. */
  <T extends @Nullable Object> T compute(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  /** Is {@link #compute}, with no result. */
  void run(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /** Returns the number of barriers, forks and joins so far. Each interval has two epochs. */
  long interval() {
    return post.epoch() / 2;
  }
}
