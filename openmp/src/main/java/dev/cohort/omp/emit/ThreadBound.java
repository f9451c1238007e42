package dev.cohort.omp.emit;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.analysis.Calls;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Source;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Shows the runtime a file's scoped values, to hand on, and its thread locals, to watch. */
final class ThreadBound {
  private final Source source;
  private final Set<VariableElement> threadPrivate;

  ThreadBound(Source source, Set<VariableElement> threadPrivate) {
    this.source = source;
    this.threadPrivate = threadPrivate;
  }

  void edit() {
    for (MethodInvocationTree call : source.all(MethodInvocationTree.class).reversed()) {
      ExpressionTree method = call.getMethodSelect();
      if (Calls.is(source, call, ScopedValue.class, "newInstance")) {
        handOn(call);
      } else if (Calls.is(source, call, ScopedValue.class, "where")
          || Calls.is(source, call, ScopedValue.Carrier.class, "where")) {
        handOn(call.getArguments().getFirst());
      } else if (method instanceof MemberSelectTree select) {
        watch(method, select.getExpression());
      } else if (isAccess(method)
          && source.isOfThis(source.element(method), source.start(method))) {
        wrap(method, "OmpRuntime.watched(this, %s).".formatted(name(method, "this")), "");
      }
    }
    for (MemberReferenceTree method : source.all(MemberReferenceTree.class)) {
      if (!(source.element(method.getQualifierExpression()) instanceof TypeElement)) {
        watch(method, method.getQualifierExpression());
      } else if (isAccess(method)) {
        String value = method.getName().contentEquals("set") ? source.fresh("value") : "";
        String variable = source.fresh("local");
        String code =
            "(%1$s%2$s) -> OmpRuntime.watched(%1$s, %3$s).%4$s(%5$s)"
                .formatted(
                    variable,
                    value.isEmpty() ? "" : ", " + value,
                    name(method, "of " + method),
                    method.getName(),
                    value);
        source.edits().replace(source.start(method), source.end(method), code);
        source.imports(OmpRuntime.class);
      }
    }
  }

  private void handOn(Tree key) {
    wrap(key, "OmpRuntime.handedOn(", ")");
  }

  private void watch(Tree method, ExpressionTree variable) {
    if (isAccess(method)
        && !variable.toString().matches("(.*\\.)?super")
        && !threadPrivate.contains(source.variable(variable))) {
      Tree named =
          variable instanceof MethodInvocationTree call ? call.getMethodSelect() : variable;
      String name =
          switch (named) {
            case IdentifierTree simple -> simple.getName().toString();
            case MemberSelectTree select -> select.getIdentifier().toString();
            default -> named.toString().replaceAll("[^\\w.\\[\\]]", "");
          };
      wrap(variable, "OmpRuntime.watched(", ", " + name(method, name) + ")");
    }
  }

  private boolean isAccess(Tree method) {
    return source.namesMethodOf(method, ThreadLocal.class, Set.of("get", "set", "remove"));
  }

  private String name(Tree place, String variable) {
    return source.literal(variable + " at " + source.place(source.start(place)));
  }

  private void wrap(Tree tree, String before, String after) {
    source.wrap(tree, before, after);
    source.imports(OmpRuntime.class);
  }
}
