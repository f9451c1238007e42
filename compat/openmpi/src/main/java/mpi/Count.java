package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may be too large for an int: {@code MPI_Count}. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // Programs compare it with any object.
public final class Count implements Comparable {
  private long count;

  public Count(long count) {
    this.count = count;
  }

  public long getCount() {
    return count;
  }

  public void setCount(long count) {
    this.count = count;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Count that && count == that.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }

  @Override
  public int compareTo(Object other) {
    return other instanceof Count that ? Long.compare(count, that.count) : -1;
  }
}
