/** Turns the arguments of the two APIs named {@code package mpi} into Cohort's. */
package dev.cohort.compat;
