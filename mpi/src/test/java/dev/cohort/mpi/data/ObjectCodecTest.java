package dev.cohort.mpi.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.MpiException;
import java.io.File;
import java.io.ObjectInputFilter;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.opentest4j.ValueWrapper;

class ObjectCodecTest {
  private static final List<Class<?>> APPLICATION = List.of(ObjectCodecTest.class);

  private record Plain(String name, int size, List<Plain> children) {}

  private record Page(List<URI> links) implements Serializable {}

  private record Box(Object content) {}

  @Test
  void plainValuesNeedNoPermission() {
    var descending = new TreeSet<String>(Comparator.reverseOrder());
    descending.addAll(List.of("a", "b"));
    List<Object> values =
        Arrays.asList(
            null,
            "",
            "añ😀 and half of a pair: \ud83d",
            7,
            new boolean[] {true, false},
            new byte[0],
            new double[] {1, -0.0},
            new int[][] {{1}, {2, 3}},
            new String[] {"a", null},
            new BigDecimal("1e100"),
            ZonedDateTime.parse("2020-01-02T03:04+01:00[Europe/Paris]"),
            new UUID(1, 2),
            BitSet.valueOf(new long[] {5}),
            EnumSet.of(DayOfWeek.MONDAY),
            new EnumMap<>(Map.of(DayOfWeek.FRIDAY, 'f')),
            List.of(1L, Set.of(2f), Map.of("k", 3.0)),
            Stream.of(1, null).toList(),
            Collections.unmodifiableList(new ArrayList<>(Arrays.asList(1, 2))),
            new HashSet<>(Set.of(1)),
            new HashMap<>(Map.of(1, 2)),
            new LinkedHashMap<>(Map.of(1, 2)),
            new TreeMap<>(Map.of(1, 2)),
            new ConcurrentHashMap<>(Map.of(1, 2)),
            descending);
    for (Object value : values) {
      assertThat(decode(ObjectCodec.encode(value), Object.class)).isEqualTo(value);
    }
    assertThat(decode(ObjectCodec.encode(7), int.class)).isEqualTo(7);
  }

  @Test
  void recordsTravelWithoutBeingSerializable() {
    Plain leaf = new Plain(null, 1, List.of());
    Plain tree = new Plain("tree", 2, List.of(leaf, leaf));
    assertThat(decode(ObjectCodec.encode(tree), Plain.class)).isEqualTo(tree);
    assertThat(decode(ObjectCodec.encode(new Plain[] {tree}), Plain[].class)).containsExactly(tree);
    assertThat(receive(List.of(tree), null)).isEqualTo(List.of(tree));
    assertThatThrownBy(() -> decode(ObjectCodec.encode(List.of(tree)), List.class))
        .hasMessageContaining("refused to deserialize " + Plain.class.getName());
  }

  @Test
  void aRecordThatRefersBackToItselfIsRefused() {
    Object[] inner = new Object[1];
    inner[0] = new Box(inner);
    assertThatThrownBy(() -> receive(inner[0], null)).hasMessageContaining("refers back to itself");

    // Entered at the array, the same cycle can be rebuilt.
    Object[] copy = (Object[]) receive(inner, null);
    assertThat(((Box) copy[0]).content()).isSameAs(copy);
  }

  @Test
  void typesThatFieldsNameAreAdmitted() {
    Page page = new Page(List.of(URI.create("urn:page")));
    assertThat(receive(page, null)).isEqualTo(page);
    assertThat(decode(ObjectCodec.encode(new File("f")), File.class)).hasName("f");
  }

  @Test
  void otherClassesAreRefusedUntilAFilterAllowsThem() {
    for (Object foreign : List.of(new File("f"), ValueWrapper.create("from a library"))) {
      String name = foreign.getClass().getName();
      assertThatThrownBy(() -> receive(new Box(foreign), null))
          .isInstanceOf(MpiException.class)
          .hasMessageContainingAll("refused to deserialize " + name, "objectFilter");
      Box box = (Box) receive(new Box(foreign), ObjectInputFilter.Config.createFilter(name));
      assertThat(box.content()).hasSameClassAs(foreign);
    }
    assertThatThrownBy(() -> receive(7, ObjectInputFilter.Config.createFilter("!*")))
        .hasMessageContainingAll("java.lang.Integer", "by the object filter");
  }

  private static final class Handler implements InvocationHandler, Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return null;
    }
  }

  @Test
  void proxiesAreRefused() {
    Object proxy =
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Runnable.class}, new Handler());
    assertThatThrownBy(() -> receive(proxy, null)).hasMessageContainingAll("refused", "Proxy");
  }

  @Test
  void aFewBytesCannotDemandAHugeArray() {
    byte[] bytes = ObjectCodec.encode(new long[][] {{}});
    ByteBuffer.wrap(bytes).putInt(bytes.length - 4, 2_000_000_000);
    assertThatThrownBy(() -> decode(bytes, Object.class))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("an array of 2000000000");
  }

  @Test
  void faultsNameTheirCause() {
    assertThatThrownBy(() -> ObjectCodec.encode(List.of(Optional.of(1))))
        .isInstanceOf(MpiException.class)
        .hasMessageContainingAll("java.util.Optional", "not Serializable");
    assertThatThrownBy(() -> decode(ObjectCodec.encode("text"), int[].class))
        .hasMessage("expected int[], but got java.lang.String");
    assertThatThrownBy(() -> decode(new byte[] {7, 1, 2}, Object.class))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("cannot rebuild");
  }

  private static Object receive(Object sent, ObjectInputFilter filter) {
    return ObjectCodec.decode(ObjectCodec.encode(sent), Object.class, filter, APPLICATION);
  }

  private static <T> @Nullable T decode(byte[] bytes, Class<T> declared) {
    return ObjectCodec.decode(bytes, declared, null, List.of());
  }
}
