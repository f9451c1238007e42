package dev.cohort.omp.analysis;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.directive.Directive;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Finds the threadprivate fields, of sources and of classes that were translated earlier. */
public final class ThreadPrivateFields {
  private ThreadPrivateFields() {}

  /** Returns the fields that a file's directives make threadprivate. */
  public static Set<VariableElement> declaredIn(Source source, List<Directive> directives) {
    Set<VariableElement> fields = new HashSet<>();
    for (Directive directive : directives) {
      if (directive.kind() == Kind.THREADPRIVATE) {
        directive.names().forEach(name -> fields.add(field(source, directive, name)));
      }
    }
    return fields;
  }

  /** Returns the threadprivate fields of compiled classes that a file uses. */
  public static Set<VariableElement> compiled(Source source) {
    Set<VariableElement> fields = new HashSet<>();
    for (ExpressionTree tree : source.all(ExpressionTree.class)) {
      if (Variables.isName(tree)
          && source.element(tree) instanceof VariableElement field
          && field.getKind().isField()
          && source.isA(field.asType(), OmpRuntime.PerThread.class)
          && !source.text().contains("OmpRuntime")) {
        fields.add(field);
      }
    }
    return fields;
  }

  /** Returns a variable's type as its source has it, even if it was compiled as threadprivate. */
  static TypeMirror typeOf(VariableElement variable) {
    return variable.asType() instanceof DeclaredType holder
            && holder.asElement().toString().equals(OmpRuntime.PerThread.class.getCanonicalName())
            && holder.getTypeArguments().getFirst() instanceof ArrayType cell
        ? cell.getComponentType()
        : variable.asType();
  }

  private static VariableElement field(Source source, Directive directive, String name) {
    if (source.around(directive.start()).getFirst() instanceof ClassTree type) {
      for (Tree member : type.getMembers()) {
        if (member instanceof VariableTree field
            && field.getName().contentEquals(name)
            && (field.getInitializer() != null
                || !field.getModifiers().getFlags().contains(Modifier.FINAL))) {
          return Objects.requireNonNull(source.variable(field));
        }
      }
    }
    throw new Mistake(
        directive.start(),
        "omp threadprivate must stand beside the field %s, which needs an initialiser if it is final",
        name);
  }
}
