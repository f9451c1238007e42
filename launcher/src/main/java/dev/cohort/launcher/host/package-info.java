/** Runs the ranks that a job has on one host, in the launcher's own JVM or in an agent's. */
package dev.cohort.launcher.host;
