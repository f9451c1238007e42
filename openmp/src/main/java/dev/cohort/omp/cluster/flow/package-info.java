/**
 * What can be known of a program from its class files: which ranges a loop touches, which {@code
 * critical} bodies only update, and which initialisers may run early. Whatever is unsure is left
 * unknown, which costs speed and never the result.
 */
package dev.cohort.omp.cluster.flow;
