/** Source files as javac has attributed them, and edits to their text that keep every line. */
package dev.cohort.omp.source;
