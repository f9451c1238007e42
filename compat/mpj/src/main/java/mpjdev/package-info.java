/** Two superclasses that programs for MPJ Express can see. */
package mpjdev;
