/** The soak: runs random programs, with a fault at a random moment, and judges how they end. */
package dev.cohort.soak;
