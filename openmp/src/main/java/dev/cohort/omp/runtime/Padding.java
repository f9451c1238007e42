package dev.cohort.omp.runtime;

/** Keeps a subclass's fields off the cache lines of the object before it. */
@SuppressWarnings("unused")
abstract class Padding {
  /** Fills the gap behind the object's header, where a subclass's field would else be put. */
  int gap;

  long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15;
}
