package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies another node's update. Objects are made when first needed, since making one initialises
 * its class, whose static fields may refer to any other.
 */
public final class Decoder {
  /** Stands for a value that cannot leave its node, and names the class that keeps it there. */
  record Absent(String why) {}

  private static final Shape[] SHAPES = Shape.values();

  final Replicas replicas;

  private final int sender;
  private final List<String> words = new ArrayList<>();
  private final Map<Long, In> unmade = new LinkedHashMap<>();
  private final Map<String, Long> unmadeStatics = new HashMap<>();
  private In values = new Out().read();

  Decoder(Replicas replicas, int sender) {
    this.replicas = replicas;
    this.sender = sender;
  }

  void apply(In update) {
    for (int count = update.getInt(); count > 0; count--) {
      words.add(update.getString());
    }
    for (In definitions = update.getPart(); definitions.hasMore(); ) {
      long id = definitions.getLong();
      In definition = definitions.getPart();
      unmade.put(id, definition.copy());
      if (definition.getEnum(SHAPES) == Shape.STATICS) {
        unmadeStatics.put(word(definition), id);
      }
    }
    while (!unmade.isEmpty()) {
      resolve(unmade.keySet().iterator().next());
    }
    for (In changes = update.getPart(); changes.hasMore(); ) {
      replicas.withId(changes.getLong()).apply(changes.getPart(), this);
    }
    values = update.getPart();
  }

  /** Returns the next of the values that the sender added, or null if there is none. */
  public @Nullable Object next() {
    return values.hasMore() ? get(values) : null;
  }

  /** Returns what {@link Encoder#addRegion} added. */
  public Object nextRegion() {
    int known = values.getInt();
    if (known < 0) {
      replicas.regions.add(method(values));
    }
    Method factory = known < 0 ? replicas.regions.getLast() : replicas.regions.get(known);
    @Nullable Object[] captured = new Object[factory.getParameterCount()];
    for (int i = 0; i < captured.length; i++) {
      captured[i] = get(values);
    }
    return Layout.call(factory, captured);
  }

  @Nullable Object get(In in) {
    return switch (in.getEnum(Values.TAGS)) {
      case NULL -> null;
      case SHARED -> resolve(in.getLong());
      case ABSENT -> new Absent(word(in));
      case BOX -> in.getEnum(Values.ELEMENTS).box(in.getLong());
      case STRING -> in.getString().intern();
      case CLASS -> type(in);
      case ENUM -> constant(type(in), word(in));
      case LAMBDA -> Layout.call(method(in));
      case OUT -> System.out;
      case ERR -> System.err;
      case COPY -> copy(in);
    };
  }

  private static Object constant(Class<?> type, String name) {
    return Arrays.stream(type.getEnumConstants())
        .filter(each -> ((Enum<?>) each).name().equals(name))
        .findAny()
        .orElseThrow();
  }

  private Object copy(In in) {
    Object array = Array.newInstance(type(in), in.getInt());
    if (array instanceof Object[] elements) {
      Arrays.setAll(elements, _ -> get(in));
    } else {
      in.getElements(Elements.in(array), array, 0, Array.getLength(array));
    }
    return array;
  }

  private Object resolve(long id) {
    In definition = unmade.isEmpty() ? null : unmade.get(id);
    if (definition != null) {
      make(id, definition.copy());
    }
    return replicas.objectWithId(id);
  }

  private void make(long id, In in) {
    Shape shape = in.getEnum(SHAPES);
    String name = word(in);
    Object store = null;
    Object object;
    switch (shape) {
      case PAGED, PRIMITIVES, REFERENCES -> object = Array.newInstance(type(in), in.getInt());
      case STATICS -> object = initialised(type(in));
      case FIELDS -> object = blank(initialised(type(in)), in);
      case LAMBDA -> {
        Method factory = method(in);
        object = Layout.call(factory, rest(in));
      }
      default -> {
        Recipe recipe = Recipe.ALL.get(in.getByte());
        Recipe.Made made = recipe.make(rest(in), replicas.post.node != 0);
        object = made.object();
        store = made.store();
      }
    }
    // A class that was initialised on the way may have needed this object, and made it.
    if (unmade.remove(id) == null) {
      return;
    }
    if (shape == Shape.PAGED) {
      replicas.addPaged(object, id, name, sender);
    } else {
      replicas.add(id, object, store == null ? object : store, shape, name);
    }
  }

  private Object blank(Class<?> type, In in) {
    int hash = in.getInt();
    Blank blank = in.hasMore() ? new Blank(word(in), in.getInt(), hash) : new Blank("", 0, hash);
    return Layout.blank(type, blank);
  }

  private @Nullable Object[] rest(In in) {
    List<@Nullable Object> all = new ArrayList<>();
    while (in.hasMore()) {
      all.add(get(in));
    }
    return all.toArray();
  }

  /**
   * Returns by name what a class's static fields must start with, or null if this update does not
   * say.
   */
  @Nullable Map<String, @Nullable Object> staticsOf(Class<?> type) {
    Long id = unmadeStatics.remove(type.getName());
    if (id == null) {
      return null;
    }
    In in = Objects.requireNonNull(unmade.remove(id));
    in.getEnum(SHAPES);
    replicas.add(id, type, type, Shape.STATICS, word(in));
    word(in);
    FieldsReplica replica = (FieldsReplica) replicas.withId(id);
    Map<String, @Nullable Object> start = new HashMap<>();
    for (int field = 0; field < replica.layout.fields.length; field++) {
      Elements zero = replica.layout.types[field];
      start.put(replica.layout.fields[field].getName(), zero == null ? null : zero.box(0));
    }
    for (In fields = in.getPart(); fields.hasMore(); ) {
      int field = fields.getChar();
      start.put(replica.layout.fields[field].getName(), replica.read(field, fields, this));
    }
    return start;
  }

  private Class<?> initialised(Class<?> type) {
    try {
      return Class.forName(type.getName(), true, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LinkageError("cannot initialise " + type.getName(), e);
    }
  }

  private Method method(In in) {
    return Values.method(type(in), word(in));
  }

  private Class<?> type(In in) {
    return Values.load(word(in), replicas.loader);
  }

  private String word(In in) {
    return words.get(in.getInt());
  }
}
