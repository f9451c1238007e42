/**
 * Merges what the ranks have recorded into one timeline, and writes it as a page or in the Chrome
 * trace format. Start at {@link dev.cohort.launcher.trace.Trace}.
 */
package dev.cohort.launcher.trace;
