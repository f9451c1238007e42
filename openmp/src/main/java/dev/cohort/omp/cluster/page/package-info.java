/**
 * Large primitive arrays, shared by home-based lazy release consistency.
 *
 * <p>Three rules keep it right beside a node's other threads, which may be past their guards. Pages
 * lose rights only at barriers. Taking a lock merges against the twin, and never overwrites a
 * changed element. A diff carries exactly the changed elements.
 */
package dev.cohort.omp.cluster.page;
