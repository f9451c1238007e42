/** Watches a program that was translated with {@code --check-races}. */
package dev.cohort.omp.races;
