package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.page.PagedArray;
import dev.cohort.omp.cluster.wire.Elements;
import org.jspecify.annotations.Nullable;

/** How an object gets to other nodes. */
enum Shape {
  /** By value, since it has no identity or the same one on every node. */
  VALUE,
  /** A long array of primitives. */
  PAGED,
  /** A short array of primitives. */
  PRIMITIVES,
  /** An array of references. */
  REFERENCES,
  /** An instance of one of the program's classes. */
  FIELDS,
  /** The static fields of one of the program's classes. */
  STATICS,
  /** One of the program's lambdas that captures something. */
  LAMBDA,
  /** One of the JDK's objects that has a {@link Recipe}. */
  REBUILT,
  /** It does not. */
  FOREIGN;

  private static final ClassValue<Shape> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          if (type.isArray()) {
            return type.getComponentType().isPrimitive() ? PRIMITIVES : REFERENCES;
          }
          Lambda lambda = Lambda.of(type);
          if (lambda != null) {
            return lambda.captures() == 0 ? VALUE : LAMBDA;
          }
          if (Layout.PLAIN.contains(type)
              || (!type.getModule().isNamed() && Layout.factoryOf(type) != null)) {
            return FIELDS;
          }
          return type == Class.class || Enum.class.isAssignableFrom(type) ? VALUE : REBUILT;
        }
      };

  @SuppressWarnings("ReferenceEquality") // A program can tell an interned string from its like.
  static Shape of(@Nullable Object object) {
    if (object == null
        || object == System.out
        || object == System.err
        || Elements.ofBox(object) != null) {
      return VALUE;
    }
    if (object instanceof String text) {
      return text.intern() == text ? VALUE : REBUILT;
    }
    return switch (BY_CLASS.get(object.getClass())) {
      case PRIMITIVES -> PagedArray.suits(object) ? PAGED : PRIMITIVES;
      case REBUILT -> Recipe.of(object) == null ? FOREIGN : REBUILT;
      case Shape other -> other;
    };
  }
}
