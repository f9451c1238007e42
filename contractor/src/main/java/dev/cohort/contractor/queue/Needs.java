package dev.cohort.contractor.queue;

import dev.cohort.contractor.Shape;

/**
 * What a job asks of a node.
 *
 * @param installed the contractor that must be installed there, or nothing
 */
public record Needs(int processors, Shape shape, String installed) {}
