/** How clients and executives find each other, and what they say. */
package dev.cohort.contractor.wire;
