/** A contractor on its way from a header to running processes. */
package dev.cohort.contractor.program;
