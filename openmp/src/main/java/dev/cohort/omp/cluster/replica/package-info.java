/**
 * Small variables, kept by messages: objects, statics, arrays of references and short arrays. Every
 * node has a copy of each, and sends the others the values that it has changed. They have no home
 * and no pages, and are never locked or fetched.
 */
package dev.cohort.omp.cluster.replica;
