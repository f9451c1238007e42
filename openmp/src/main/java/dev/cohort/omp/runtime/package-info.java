/**
 * The teams of one node. Translated code calls {@link dev.cohort.omp.runtime.OmpRuntime} and {@link
 * dev.cohort.omp.runtime.Member}; programs do not. Other nodes are behind {@link
 * dev.cohort.omp.runtime.Nodes}.
 */
package dev.cohort.omp.runtime;
