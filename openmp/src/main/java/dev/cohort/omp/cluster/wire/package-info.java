/** How nodes talk: their messages, and the bytes of elements and diffs in them. */
package dev.cohort.omp.cluster.wire;
