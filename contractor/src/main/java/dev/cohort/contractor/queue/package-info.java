/**
 * Decides where and when jobs run, and hands each over exactly once. It has no thread, clock, file
 * or socket of its own, so a simulation can drive it. Start at {@link
 * dev.cohort.contractor.queue.Node}.
 */
package dev.cohort.contractor.queue;
