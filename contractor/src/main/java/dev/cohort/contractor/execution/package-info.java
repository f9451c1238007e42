/** What a job's processes are told, and how they are launched. */
package dev.cohort.contractor.execution;
