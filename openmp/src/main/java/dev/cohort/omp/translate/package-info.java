/** Translates source files. Start at {@link dev.cohort.omp.translate.Translator}. */
package dev.cohort.omp.translate;
