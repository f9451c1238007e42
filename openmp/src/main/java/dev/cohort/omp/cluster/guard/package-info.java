/**
 * Rewrites a program's classes as they are loaded. It adds the guards that do what a page fault
 * would, and the members through which a node makes copies of another's objects.
 */
package dev.cohort.omp.cluster.guard;
