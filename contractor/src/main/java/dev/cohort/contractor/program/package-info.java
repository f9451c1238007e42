/** A contractor on its way from a header to a program that any node can run. */
package dev.cohort.contractor.program;
