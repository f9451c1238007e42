/**
 * Queues parallel programs on the cores of one or more machines. A {@link
 * dev.cohort.contractor.Client} submits them, and {@link dev.cohort.contractor.Contract} is what
 * they see from inside.
 */
package dev.cohort.contractor;
