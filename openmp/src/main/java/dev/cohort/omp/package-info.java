/** The {@code omp_*} routines and locks. Start at {@link dev.cohort.omp.Omp}. */
package dev.cohort.omp;
