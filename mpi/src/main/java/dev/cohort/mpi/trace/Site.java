package dev.cohort.mpi.trace;

/**
 * A call in the user's code.
 *
 * @param call the name of MPI's method
 * @param place the user's file and line, or empty
 * @param method the user's class and method, or empty
 */
public record Site(String call, Activity activity, String place, String method) {}
