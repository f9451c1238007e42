package dev.cohort.omp.cluster.flow;

import dev.cohort.omp.cluster.page.PagedArray;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each access to a primitive array of one method the cheapest guard that is safe. A guard may
 * ask for more than its loop uses, but it never moves across a barrier.
 */
public final class Hoisting {
  /**
   * A guard before a loop.
   *
   * @param range the indices, or null for the whole array
   */
  public record Guard(Term array, @Nullable Term range, boolean writes) {}

  private final Flow flow;
  private final ClassModel owner;
  private final Initialisers initialisers;
  private final Map<Loop, Effects> effects = new HashMap<>();
  private final Map<Integer, Set<Guard>> before = new HashMap<>();
  private final BitSet checked = new BitSet();

  /** Places the guards of a method of a class. */
  public Hoisting(Flow flow, ClassModel owner, Initialisers initialisers) {
    this.flow = flow;
    this.owner = owner;
    this.initialisers = initialisers;
    for (int at = 0; at < flow.code.size(); at++) {
      CodeElement element = flow.code.get(at);
      if (element instanceof ArrayLoadInstruction load && load.typeKind() != TypeKind.REFERENCE) {
        checked.set(at, !place(at, false));
      } else if (element instanceof ArrayStoreInstruction store
          && store.typeKind() != TypeKind.REFERENCE) {
        checked.set(at, !place(at, true));
      }
    }
  }

  /** Returns the guards that stand before the loop whose label is at a position. */
  public Set<Guard> before(int at) {
    return before.getOrDefault(at, Set.of());
  }

  /** Returns whether the access at a position needs a guard each time. */
  public boolean isChecked(int at) {
    return checked.get(at);
  }

  /** Returns whether a position is in a loop, with an index that varies. */
  public boolean isCostly(int at) {
    List<Value> operands = flow.operands(at);
    return !loopsAround(at).isEmpty()
        && (operands.isEmpty() || !(operands.get(1) instanceof Value.Constant));
  }

  private boolean place(int at, boolean writes) {
    List<Value> operands = flow.operands(at);
    if (operands.isEmpty()) {
      return false;
    }
    if (flow.toNewArrays.get(at) || isSmall(operands.getFirst())) {
      return true;
    }
    Loop place = null;
    Guard guard = null;
    for (Loop loop : loopsAround(at)) {
      Effects inside = effects.computeIfAbsent(loop, this::effectsOf);
      Bounds bounds = new Bounds(flow, loop, inside, owner, at);
      Term array = bounds.exact(operands.getFirst(), TypeKind.REFERENCE);
      if (array == null || (inside.mayReachBarrier && !isInSharedLoop(loop))) {
        break;
      }
      Term range = bounds.range(operands.get(1));
      // Short rows of a sparse matrix are cheaper read as a whole than guarded one by one.
      boolean whole = !writes && (guard == null || guard.range == null || bounds.dependsOnData);
      if (range == null && !whole) {
        break;
      }
      place = loop;
      guard = new Guard(array, range, writes);
    }
    if (place != null) {
      before.computeIfAbsent(place.start, _ -> new LinkedHashSet<>()).add(guard);
    }
    return place != null;
  }

  private static boolean isSmall(Value array) {
    return array instanceof Value.NewArray made
        && made.length() instanceof Value.Constant length
        && length.value() <= PagedArray.SMALL;
  }

  /** Returns the loops that a position is in, from the inside out. */
  private List<Loop> loopsAround(int at) {
    return flow.loops.descendingMap().values().stream().filter(loop -> loop.contains(at)).toList();
  }

  private Effects effectsOf(Loop loop) {
    return new Effects(flow.code.subList(loop.start, loop.end + 1), owner, initialisers);
  }

  /** Whatever the iterations of a shared loop call, they meet no other node at a barrier. */
  private boolean isInSharedLoop(Loop inner) {
    for (Loop outer : loopsAround(inner.start)) {
      int at = outer.start;
      while (at < inner.start && flow.targets(at).isEmpty()) {
        at++;
      }
      if (at < inner.start
          && flow.code.get(at - 1) instanceof InvokeInstruction call
          && call.owner().asInternalName().equals("dev/cohort/omp/runtime/Loop")
          && call.name().equalsString("next")) {
        return true;
      }
    }
    return false;
  }
}
