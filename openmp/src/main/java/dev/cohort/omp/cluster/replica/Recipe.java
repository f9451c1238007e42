package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.runtime.Mutex;
import dev.cohort.omp.runtime.OmpRuntime.PerThread;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of the JDK's objects is rebuilt on another node, since its fields are closed.
 *
 * @param parts gives the values that making one needs
 * @param maker makes one of those parts, without its contents
 */
record Recipe(
    Predicate<Object> suits,
    Function<Object, @Nullable Object[]> parts,
    Function<@Nullable Object[], Made> maker) {

  /**
   * A rebuilt object.
   *
   * @param store what takes its contents, if it has any
   */
  record Made(Object object, @Nullable Object store) {}

  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          BigInteger.class,
          BigDecimal.class,
          MathContext.class,
          UUID.class,
          Pattern.class,
          Locale.class,
          File.class,
          URI.class,
          Comparator.reverseOrder().getClass(),
          String.CASE_INSENSITIVE_ORDER.getClass());

  private static final Pattern WITH_EMPTY_CONSTRUCTOR =
      Pattern.compile(
          "java\\.lang\\.StringBuilder|java\\.util\\.(ArrayList|LinkedList|ArrayDeque|Vector|Stack"
              + "|BitSet|IdentityHashMap|LinkedHashSet"
              + "|concurrent\\.(ConcurrentHashMap|CopyOnWriteArrayList))");

  private static final Pattern WRITABLE_VIEW =
      Pattern.compile("java\\.util\\.(Arrays\\$ArrayList|ArrayList\\$SubList)");
  private static final Pattern VIEW =
      Pattern.compile(
          "java\\.util\\.(ImmutableCollections\\$.*"
              + "|Collections\\$((Unmodifiable|Empty|Singleton)(RandomAccess)?(List|Set|Map)"
              + "|CopiesList))");

  private static final Recipe HASH_TABLE =
      new Recipe(
          object -> object.getClass() == HashMap.class || object.getClass() == HashSet.class,
          table -> new Object[] {table instanceof Map, bucketsOf(table)},
          Recipe::hashTable);

  static final List<Recipe> ALL =
      List.of(
          value(String.class, text -> text, text -> new String(((String) text).toCharArray())),
          value(Path.class, Path::toString, text -> Path.of((String) text)),
          value(Charset.class, Charset::name, name -> Charset.forName((String) name)),
          new Recipe(
              object -> object instanceof Optional,
              object -> new Object[] {((Optional<?>) object).orElse(null)},
              parts -> new Made(Optional.ofNullable(parts[0]), null)),
          new Recipe(
              object -> object instanceof Map.Entry && isFixedEntry(object),
              object -> {
                Map.Entry<?, ?> entry = (Map.Entry<?, ?>) object;
                return new Object[] {entry.getKey(), entry.getValue()};
              },
              parts -> new Made(new AbstractMap.SimpleImmutableEntry<>(parts[0], parts[1]), null)),
          new Recipe(
              object ->
                  IMMUTABLE.contains(object.getClass())
                      || (object instanceof Serializable
                          && object.getClass().getPackageName().equals("java.time")),
              object -> new Object[] {serialized(object)},
              parts -> new Made(deserialized((String) Objects.requireNonNull(parts[0])), null)),
          new Recipe(
              object -> object instanceof PerThread,
              object -> new Object[] {((PerThread<?>) object).initialiser()},
              parts -> new Made(perThread(Objects.requireNonNull(parts[0])), null)),
          value(
              Mutex.class,
              lock -> lock.name().toString(),
              id -> new Mutex(Long.valueOf((String) id))),
          container(
              object -> WITH_EMPTY_CONSTRUCTOR.matcher(object.getClass().getName()).matches(),
              Object::getClass,
              type -> empty((Class<?>) Objects.requireNonNull(type))),
          container(
              object -> WRITABLE_VIEW.matcher(object.getClass().getName()).matches(),
              _ -> null,
              _ -> new ArrayList<>()),
          container(
              object -> object.getClass() == LinkedHashMap.class,
              map -> isInAccessOrder((LinkedHashMap<?, ?>) map),
              byAccess -> new LinkedHashMap<>(16, 0.75f, Boolean.TRUE.equals(byAccess))),
          HASH_TABLE,
          container(
              object -> object.getClass() == TreeMap.class,
              map -> ((SortedMap<?, ?>) map).comparator(),
              order -> new TreeMap<>((Comparator<?>) order)),
          container(
              object -> object.getClass() == TreeSet.class,
              set -> ((SortedSet<?>) set).comparator(),
              order -> new TreeSet<>((Comparator<?>) order)),
          container(
              object -> object.getClass() == PriorityQueue.class,
              queue -> ((PriorityQueue<?>) queue).comparator(),
              order -> new PriorityQueue<>((Comparator<?>) order)),
          container(
              object -> object instanceof EnumSet<?> set && !set.isEmpty(),
              set -> ((EnumSet<?>) set).iterator().next().getDeclaringClass(),
              type -> forEnum(type, true)),
          container(
              object -> object.getClass() == EnumMap.class && !((Map<?, ?>) object).isEmpty(),
              map -> ((EnumMap<?, ?>) map).keySet().iterator().next().getDeclaringClass(),
              type -> forEnum(type, false)),
          view(List.class, _ -> new ArrayList<>(), list -> listView((List<?>) list)),
          view(
              Set.class,
              _ -> new LinkedHashSet<>(),
              set -> Collections.unmodifiableSet((Set<?>) set)),
          view(
              Map.class,
              _ -> new LinkedHashMap<>(),
              map -> Collections.unmodifiableMap((Map<?, ?>) map)));

  /** Returns null if no recipe suits the object. */
  static @Nullable Recipe of(Object object) {
    for (Recipe each : ALL) {
      if (each.suits.test(object)) {
        return each;
      }
    }
    return null;
  }

  /** A worker never changes a hash table, so it keeps the master's order, which depends on size. */
  Made make(@Nullable Object[] values, boolean onWorker) {
    if (!onWorker || !equals(HASH_TABLE)) {
      return maker.apply(values);
    }
    Object made = Boolean.TRUE.equals(values[0]) ? new LinkedHashMap<>() : new LinkedHashSet<>();
    return new Made(made, made);
  }

  private static <T> Recipe value(
      Class<T> type, Function<T, String> text, Function<Object, Object> parser) {
    return new Recipe(
        type::isInstance,
        object -> new Object[] {text.apply(type.cast(object)).intern()},
        parts -> new Made(parser.apply(Objects.requireNonNull(parts[0])), null));
  }

  private static Recipe container(
      Predicate<Object> suits,
      Function<Object, @Nullable Object> part,
      Function<@Nullable Object, Object> maker) {
    return new Recipe(
        suits,
        object -> new Object[] {part.apply(object)},
        parts -> {
          Object made = maker.apply(parts[0]);
          return new Made(made, made);
        });
  }

  /** A copy that keeps the order, which in {@code Set.of} differs from one JVM to the next. */
  private static Recipe view(
      Class<?> type, Function<@Nullable Object[], Object> store, Function<Object, Object> face) {
    return new Recipe(
        object -> type.isInstance(object) && VIEW.matcher(object.getClass().getName()).matches(),
        _ -> new Object[0],
        parts -> {
          Object made = store.apply(parts);
          return new Made(face.apply(made), made);
        });
  }

  /** Returns whether an object shows another's contents, as a copy of it would cease to. */
  static boolean isLiveView(Object object) {
    String name = object.getClass().getName();
    return name.startsWith("java.util.Collections$Unmodifiable")
        || WRITABLE_VIEW.matcher(name).matches();
  }

  /** In such a map a look-up is a change. */
  @SuppressWarnings("unchecked") // It is an empty clone.
  private static boolean isInAccessOrder(LinkedHashMap<?, ?> map) {
    LinkedHashMap<Object, Object> probe = (LinkedHashMap<Object, Object>) map.clone();
    probe.clear();
    List.of(1, 2, 1).forEach(key -> probe.put(key, key));
    return probe.firstEntry().getKey().equals(2);
  }

  /** A hash table's order depends on its buckets, which its spliterator halves down to one. */
  private static int bucketsOf(Object table) {
    Set<?> keys = table instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table;
    int buckets = 1;
    for (Spliterator<?> rest = keys.spliterator(); rest.trySplit() != null; ) {
      buckets *= 2;
    }
    return keys.isEmpty() ? Math.max(16, buckets) : buckets;
  }

  private static Made hashTable(@Nullable Object[] parts) {
    int buckets = (Integer) Objects.requireNonNull(parts[1]);
    Object made = Boolean.TRUE.equals(parts[0]) ? new HashMap<>(buckets) : new HashSet<>(buckets);
    return new Made(made, made);
  }

  private static Object perThread(Object initialiser) {
    return new PerThread<>((Supplier<?>) initialiser, false);
  }

  private static Object listView(List<?> list) {
    return Collections.unmodifiableList(list);
  }

  private static boolean isFixedEntry(Object entry) {
    return entry.getClass() == AbstractMap.SimpleImmutableEntry.class
        || entry.getClass() == Map.entry(0, 0).getClass();
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // The sender took the class from a constant.
  private static Object forEnum(@Nullable Object type, boolean set) {
    Class constants = (Class) Objects.requireNonNull(type);
    return set ? EnumSet.noneOf(constants) : new EnumMap(constants);
  }

  static Object empty(Class<?> type) {
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a " + type.getName(), e);
    }
  }

  /** Returns what an object holds that can change, or null if it is immutable. */
  static @Nullable Object @Nullable [] contents(Object object) {
    return switch (object) {
      case Collection<?> collection -> collection.toArray();
      case Map<?, ?> map -> {
        List<@Nullable Object> both = new ArrayList<>(2 * map.size());
        map.forEach((key, value) -> Collections.addAll(both, key, value));
        yield both.toArray();
      }
      case StringBuilder text -> text.chars().boxed().toArray();
      case BitSet bits -> Arrays.stream(bits.toLongArray()).boxed().toArray();
      default -> null;
    };
  }

  /** Replaces what an object holds. */
  @SuppressWarnings("unchecked") // The contents come from one of its class.
  static void fill(Object store, @Nullable Object[] contents) {
    switch (store) {
      case Collection<?> collection -> {
        collection.clear();
        ((Collection<@Nullable Object>) collection).addAll(Arrays.asList(contents));
      }
      case Map<?, ?> map -> {
        map.clear();
        for (int i = 0; i < contents.length; i += 2) {
          ((Map<@Nullable Object, @Nullable Object>) map).put(contents[i], contents[i + 1]);
        }
      }
      case StringBuilder text -> {
        text.setLength(0);
        Arrays.stream(numbers(contents)).forEach(letter -> text.append((char) letter));
      }
      default -> {
        ((BitSet) store).clear();
        ((BitSet) store).or(BitSet.valueOf(numbers(contents)));
      }
    }
  }

  private static long[] numbers(@Nullable Object[] boxes) {
    return Arrays.stream(boxes)
        .mapToLong(box -> ((Number) Objects.requireNonNull(box)).longValue())
        .toArray();
  }

  private static String serialized(Object object) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(StandardCharsets.ISO_8859_1).intern();
  }

  private static Object deserialized(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot read another node's value", e);
    }
  }
}
