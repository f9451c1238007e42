/**
 * What a file's directives mean: the statements that they apply to, the forms of loops, and who has
 * which variable. Nearly all compile errors beyond syntax are found here. Start at {@link
 * dev.cohort.omp.analysis.Analysis}.
 */
package dev.cohort.omp.analysis;
