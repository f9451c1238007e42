package dev.cohort.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.Comm;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds docs/standard.md to the standard's list of procedures, to the API and to its Javadoc. */
@Tag("slow")
class StandardTableTest {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  /** Constants are in capitals, so only procedures and types look like this. */
  private static final Pattern MIXED_CASE = Pattern.compile("MPI_[A-Z]_?[a-z]\\w*");

  private static final Pattern TYPE =
      Pattern.compile(
          "MPI_(Comm|Datatype|Errhandler|File|Group|Info|Message|Op|Request|Session|Status|Win|\\w+_function)");

  private static final List<String> PACKAGES =
      List.of(
          "dev.cohort.mpi",
          "java.lang",
          "java.lang.foreign",
          "java.net",
          "java.util",
          "java.util.stream");

  private record Row(List<String> procedures, String answer) {
    List<String> javaNames() {
      return code(answer).stream().filter(name -> !name.startsWith("MPI_")).toList();
    }
  }

  private final List<Row> rows;

  StandardTableTest() throws IOException {
    rows =
        Files.readAllLines(Path.of("../docs/standard.md")).stream()
            .filter(line -> line.startsWith("|"))
            .map(line -> line.split("\\|", -1))
            .map(cells -> new Row(code(cells[1]), cells[2].strip()))
            .filter(row -> !row.procedures().isEmpty())
            .toList();
  }

  @Test
  void hasEachProcedureOnceAndNothingElse() throws IOException {
    try (var list =
        Objects.requireNonNull(getClass().getResourceAsStream("mpi-4.1-procedures.txt"))) {
      assertThat(rows.stream().flatMap(row -> row.procedures().stream()))
          .containsExactlyInAnyOrderElementsOf(
              new String(list.readAllBytes(), UTF_8).lines().toList());
    }
  }

  @Test
  void eachRowNamesJavaOrGivesAReason() {
    assertThat(rows)
        .filteredOn(row -> row.javaNames().isEmpty())
        .allSatisfy(row -> assertThat(row.answer()).matches("(none|not provided): .+"));
  }

  @Test
  void namesOnlyPublicClassesAndMembers() {
    List<String> names = rows.stream().flatMap(row -> row.javaNames().stream()).toList();
    assertThat(names).isNotEmpty().filteredOn(name -> declarations(name).isEmpty()).isEmpty();
  }

  @Test
  void agreesWithTheJavadoc() throws IOException {
    var comments = PublicJavadoc.of("dev.cohort.mpi", Path.of("../mpi/src/main/java"));
    assertThat(comments).anyMatch(comment -> comment.text().contains("MPI_Allreduce"));
    List<String> unmapped = new ArrayList<>();
    for (PublicJavadoc.Comment comment : comments) {
      MIXED_CASE
          .matcher(comment.text())
          .results()
          .map(MatchResult::group)
          .filter(TYPE.asMatchPredicate().negate())
          .filter(procedure -> !declarationsFor(procedure).contains(comment.declaration()))
          .forEach(procedure -> unmapped.add(procedure + " to " + comment.declaration()));
    }
    assertThat(unmapped).as("what the Javadoc maps and the table does not").isEmpty();
  }

  private List<String> declarationsFor(String procedure) {
    return rows.stream()
        .filter(row -> row.procedures().contains(procedure))
        .flatMap(row -> row.javaNames().stream())
        .flatMap(name -> declarations(name).stream())
        .toList();
  }

  /**
   * Follows a name such as {@code Comm.attributes().get} through public classes and members, and
   * returns what declares its last part: each overload and its class. A wrong name has nothing.
   */
  private static Set<String> declarations(String name) {
    String[] parts = name.replace("()", "").split("\\.", -1);
    boolean isView = Character.isLowerCase(name.charAt(0));
    List<Class<?>> types = new ArrayList<>();
    (isView ? Optional.of(Comm.class) : publicClass(parts[0])).ifPresent(types::add);
    Set<String> found = new HashSet<>(types.stream().map(Class::getCanonicalName).toList());
    for (String part : List.of(parts).subList(isView ? 0 : 1, parts.length)) {
      List<Class<?>> owners = List.copyOf(types);
      types.clear();
      found.clear();
      for (Class<?> owner : owners) {
        for (Class<?> nested : owner.getClasses()) {
          if (nested.getSimpleName().equals(part)) {
            types.add(nested);
            found.add(nested.getCanonicalName());
          }
        }
        for (Member member : publicMembers(owner, part)) {
          String declarer = member.getDeclaringClass().getCanonicalName();
          found.addAll(List.of(declarer, declarer + "." + part));
          if (member instanceof Method method) {
            types.add(method.getReturnType());
          }
        }
      }
    }
    return found;
  }

  private static List<Member> publicMembers(Class<?> type, String name) {
    return Stream.<Member>concat(Stream.of(type.getMethods()), Stream.of(type.getFields()))
        .filter(member -> member.getName().equals(name))
        .toList();
  }

  private static Optional<Class<?>> publicClass(String simpleName) {
    return PACKAGES.stream()
        .<Class<?>>map(
            name ->
                Class.forName(
                    (name.startsWith("java.") ? Object.class : Comm.class).getModule(),
                    name + "." + simpleName))
        .filter(type -> type != null && Modifier.isPublic(type.getModifiers()))
        .findFirst();
  }

  private static List<String> code(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
  }
}
