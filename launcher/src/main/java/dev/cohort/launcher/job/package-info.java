/** Places a job's ranks on hosts, and decides when and how the job ends. */
package dev.cohort.launcher.job;
