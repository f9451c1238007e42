/**
 * Random valid MPI programs that check their own results. Every rank draws the whole of a program
 * from the seed, so each knows what the others do, and what it must get.
 */
package dev.cohort.soak.program;
