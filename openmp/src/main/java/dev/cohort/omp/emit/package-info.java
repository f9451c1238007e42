/**
 * Turns analysed constructs into calls of the runtime. Start at {@link
 * dev.cohort.omp.emit.Emitter}.
 */
package dev.cohort.omp.emit;
