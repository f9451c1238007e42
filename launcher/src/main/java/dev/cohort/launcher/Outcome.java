package dev.cohort.launcher;

import java.util.OptionalInt;

/**
 * How a job ended.
 *
 * @param status the exit status, 0 for success
 * @param culprit the rank that ended the job, if one did
 * @param message the cause for the user to read; empty after success, after Ctrl-C, and if a
 *     spawned job has failed and said so itself
 */
public record Outcome(int status, OptionalInt culprit, String message) {}
