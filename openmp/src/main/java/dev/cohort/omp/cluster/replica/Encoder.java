package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.replica.Values.Tag;
import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.Out;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one update for all other nodes. An object that they do not know gets a definition, which
 * says how to make a blank one; what it holds follows as changes, so no depth of links matters.
 */
public final class Encoder {
  final Replicas replicas;
  final boolean inRegion;

  private final Map<String, Integer> words = new LinkedHashMap<>();
  private final Out definitions = new Out();
  private final Out values = new Out();

  Encoder(Replicas replicas, boolean inRegion) {
    this.replicas = replicas;
    this.inRegion = inRegion;
  }

  /** Adds a value that keeps its identity, for {@link Decoder#next}. */
  public void add(@Nullable Object value, String name) {
    putRequired(values, value, name);
  }

  /**
   * Adds the body of a region, for {@link Decoder#nextRegion}. No program can tell its identity, so
   * it goes by value. Only the master's forks may, which all nodes read in turn.
   */
  public void addRegion(Object region) {
    Lambda lambda = Objects.requireNonNull(Lambda.of(region.getClass()));
    int known = replicas.regions.indexOf(lambda.factory);
    values.putInt(known);
    if (known < 0) {
      replicas.regions.add(lambda.factory);
      putMethod(values, lambda.factory);
    }
    @Nullable Object[] captured = lambda.captured(region);
    for (int i = 0; i < captured.length; i++) {
      putRequired(values, captured[i], lambda.name(i));
    }
  }

  /** Adds a value of which each reader gets a copy, to any depth of arrays. */
  public void addCopy(@Nullable Object value, String name) {
    if (value == null || !value.getClass().isArray()) {
      add(value, name);
      return;
    }
    int length = Array.getLength(value);
    putClass(values.putEnum(Tag.COPY), value.getClass().getComponentType()).putInt(length);
    if (value instanceof Object[] elements) {
      for (Object each : elements) {
        addCopy(each, name);
      }
    } else {
      values.putElements(Elements.in(value), value, 0, length);
    }
  }

  /** Returns the values with all that this node has changed, or nothing if there is neither. */
  public Out finish() {
    Out changes = new Out();
    // The list grows as changes lead to new objects.
    for (int i = 0; i < replicas.all.size(); i++) {
      Replica each = replicas.all.get(i);
      Out some = each.takeChanges(this);
      if (some != null) {
        changes.putLong(each.id).putPart(some);
      }
    }
    Out update = new Out();
    if (definitions.size() + changes.size() + values.size() > 0) {
      update.putInt(words.size());
      words.keySet().forEach(update::putString);
      update.putPart(definitions).putPart(changes).putPart(values);
    }
    return update;
  }

  /** Writes a value, or refuses the program. */
  void putRequired(Out out, @Nullable Object value, String name) {
    Object obstacle = obstacleIn(value);
    if (obstacle != null) {
      throw replicas.post.refuse(Replicas.cannotTravel(culprit(value, name), nameOf(obstacle)));
    }
    put(out, value, name);
  }

  /** Writes a field's value, or else that it is absent. */
  void putIfAble(Out out, @Nullable Object value, String name) {
    Object obstacle = obstacleIn(value);
    if (obstacle == null) {
      put(out, value, name);
    } else {
      putWord(out.putEnum(Tag.ABSENT), nameOf(obstacle));
    }
  }

  private static String nameOf(Object obstacle) {
    Class<?> type = obstacle.getClass();
    return type.isHidden() ? "library's " + type.getInterfaces()[0].getName() : type.getName();
  }

  /** Returns the name of the captured variable that is at fault, if the value is a lambda. */
  private String culprit(@Nullable Object value, String name) {
    Lambda lambda = value == null ? null : Lambda.of(value.getClass());
    for (int i = 0; value != null && lambda != null && i < lambda.captures(); i++) {
      Object captured = lambda.captured(value)[i];
      if (obstacleIn(captured) != null) {
        return culprit(captured, lambda.name(i));
      }
    }
    return name;
  }

  /** Returns an object that cannot travel, and that the value holds with no field between them. */
  private @Nullable Object obstacleIn(@Nullable Object value) {
    Shape shape = Shape.of(value);
    if (shape != Shape.REFERENCES && shape != Shape.LAMBDA && shape != Shape.REBUILT) {
      return shape == Shape.FOREIGN ? value : null;
    }
    if (value != null && replicas.isShared(value)) {
      return null;
    }
    return Values.reachable(
            new Object[] {value},
            each -> Shape.of(each) != Shape.FIELDS && !replicas.isShared(each))
        .stream()
        .filter(each -> Shape.of(each) == Shape.FOREIGN || isWorkersView(each))
        .findAny()
        .orElse(null);
  }

  /** The master watches its own views. It could not make a worker's follow what is behind it. */
  private boolean isWorkersView(Object object) {
    return replicas.post.node != 0 && Recipe.isLiveView(object) && !replicas.isShared(object);
  }

  private void put(Out out, @Nullable Object value, String name) {
    Shape shape = Shape.of(value);
    if (value == null) {
      out.putEnum(Tag.NULL);
    } else if (shape == Shape.VALUE) {
      putValue(out, value);
    } else {
      long id = replicas.mention(value, shape);
      out.putEnum(Tag.SHARED).putLong(id != 0 ? id : define(value, shape, name));
    }
  }

  private void putValue(Out out, Object value) {
    Elements primitive = Elements.ofBox(value);
    Lambda lambda = primitive != null ? null : Lambda.of(value.getClass());
    if (primitive != null) {
      out.putEnum(Tag.BOX).putEnum(primitive).putLong(Elements.bitsOf(value));
    } else if (value instanceof String text) {
      out.putEnum(Tag.STRING).putString(text);
    } else if (value instanceof Class<?> type) {
      putClass(out.putEnum(Tag.CLASS), type);
    } else if (value instanceof Enum<?> constant) {
      putWord(putClass(out.putEnum(Tag.ENUM), constant.getDeclaringClass()), constant.name());
    } else if (lambda != null) {
      putMethod(out.putEnum(Tag.LAMBDA), lambda.factory);
    } else {
      out.putEnum(value == System.out ? Tag.OUT : Tag.ERR);
    }
  }

  long define(Object object, Shape shape, String name) {
    long id = replicas.newId();
    Out out = putWord(new Out().putEnum(shape), name);
    if (shape == Shape.PAGED) {
      replicas.addPaged(object, id, name, replicas.post.node);
    } else {
      replicas.add(id, object, object, shape, name);
    }
    switch (shape) {
      case PAGED, PRIMITIVES, REFERENCES ->
          putClass(out, object.getClass().getComponentType()).putInt(Array.getLength(object));
      case FIELDS -> putBlank(out, object);
      case STATICS -> {
        putClass(out, (Class<?>) object);
        Out first = replicas.replicaOf(object).takeChanges(this);
        out.putPart(first == null ? new Out() : first);
      }
      case LAMBDA -> {
        Lambda lambda = Objects.requireNonNull(Lambda.of(object.getClass()));
        putMethod(out, lambda.factory);
        @Nullable Object[] captured = lambda.captured(object);
        for (int i = 0; i < captured.length; i++) {
          put(out, captured[i], lambda.name(i));
        }
      }
      default -> {
        Recipe recipe = Objects.requireNonNull(Recipe.of(object));
        out.putByte(Recipe.ALL.indexOf(recipe));
        for (Object part : recipe.parts().apply(object)) {
          put(out, part, name);
        }
      }
    }
    definitions.putLong(id).putPart(out);
    return id;
  }

  @SuppressWarnings("EnumOrdinal") // A copy of the constant needs it.
  private void putBlank(Out out, Object object) {
    putClass(out, object.getClass()).putInt(Replicas.identityHash(object));
    if (object instanceof Enum<?> constant) {
      putWord(out, constant.name()).putInt(constant.ordinal());
    }
  }

  private void putMethod(Out out, Method method) {
    putWord(putClass(out, method.getDeclaringClass()), method.getName());
  }

  private Out putClass(Out out, Class<?> type) {
    return putWord(out, type.getName());
  }

  private Out putWord(Out out, String word) {
    return out.putInt(words.computeIfAbsent(word, _ -> words.size()));
  }
}
