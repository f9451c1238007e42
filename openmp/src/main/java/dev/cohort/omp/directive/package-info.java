/** The syntax of directives: finds them among a text's comments, and parses them. */
package dev.cohort.omp.directive;
