package dev.cohort.omp.cluster.flow;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One method's loops, and the operands of its instructions. One pass in the code's order finds
 * them, since a loop's start forgets what the loop assigns. Of a method whose jumps are not a
 * compiler's usual ones, nothing is known.
 */
public final class Flow {
  /** The method's instructions, labels and line numbers, by position. */
  public final List<CodeElement> code;

  final NavigableMap<Integer, Loop> loops = new TreeMap<>();

  /** The positions of the accesses to arrays that nothing but the stack has held yet. */
  final BitSet toNewArrays = new BitSet();

  private final Map<Label, Integer> positions = new HashMap<>();
  private final Map<Integer, List<Value>> operands = new HashMap<>();
  private final List<ExceptionCatch> handlers;

  /** Analyses a method's code. */
  public Flow(CodeAttribute attribute) {
    code = attribute.elementList();
    handlers = attribute.exceptionHandlers();
    for (int at = 0; at < code.size(); at++) {
      if (code.get(at) instanceof LabelTarget target) {
        positions.put(target.label(), at);
      }
    }
    findLoops();
    if (isRegular()) {
      run(attribute.maxLocals());
    } else {
      loops.clear();
    }
  }

  /** Returns what an instruction takes from the stack, deepest first, or nothing if not known. */
  List<Value> operands(int at) {
    return operands.getOrDefault(at, List.of());
  }

  /** Returns whether any jump leads to a position. */
  public boolean isTarget(int position) {
    return code.get(position) instanceof LabelTarget
        && IntStream.range(0, code.size()).anyMatch(at -> targets(at).contains(position));
  }

  boolean isKnown(int at) {
    return operands.containsKey(at);
  }

  /** Returns the position of a label. */
  public int positionOf(Label label) {
    return positions.getOrDefault(label, code.size());
  }

  /** Returns the positions that the element at a position may jump to. */
  List<Integer> targets(int at) {
    return switch (code.get(at)) {
      case BranchInstruction branch -> List.of(positionOf(branch.target()));
      case TableSwitchInstruction choice -> targets(choice.defaultTarget(), choice.cases());
      case LookupSwitchInstruction choice -> targets(choice.defaultTarget(), choice.cases());
      default -> List.of();
    };
  }

  private List<Integer> targets(Label otherwise, List<SwitchCase> cases) {
    List<Integer> all = new ArrayList<>(List.of(positionOf(otherwise)));
    cases.forEach(each -> all.add(positionOf(each.target())));
    return all;
  }

  /** Returns whether a handler in a loop covers any of it up to a position. */
  boolean isCaughtInLoop(Loop loop, int end) {
    return handlers.stream()
        .anyMatch(
            handler ->
                loop.contains(positionOf(handler.handler()))
                    && positionOf(handler.tryStart()) <= end);
  }

  private void findLoops() {
    for (int at = 0; at < code.size(); at++) {
      for (int target : targets(at)) {
        if (target <= at) {
          loops.computeIfAbsent(target, start -> new Loop(start, start)).end = at;
        }
      }
    }
    // An inner loop may leave by jumping back to the start of an outer one.
    for (Loop outer : loops.descendingMap().values()) {
      for (Loop inner : loops.tailMap(outer.start, false).values()) {
        outer.end = outer.contains(inner.start) ? Math.max(outer.end, inner.end) : outer.end;
      }
      for (int at = outer.start; at <= outer.end; at++) {
        if (code.get(at) instanceof StoreInstruction store) {
          outer.assigned.set(store.slot(), store.slot() + store.typeKind().slotSize());
        } else if (code.get(at) instanceof IncrementInstruction increment) {
          outer.assigned.set(increment.slot());
        }
      }
    }
  }

  private boolean isRegular() {
    for (int at = 0; at < code.size(); at++) {
      for (int target : targets(at)) {
        boolean backBySwitch = target <= at && !(code.get(at) instanceof BranchInstruction);
        if (backBySwitch || entersMidway(at, target)) {
          return false;
        }
      }
      if (code.get(at) instanceof DiscontinuedInstruction) {
        return false;
      }
    }
    for (ExceptionCatch handler : handlers) {
      int start = positionOf(handler.tryStart());
      int target = positionOf(handler.handler());
      if (target < start
          || loops.containsKey(target)
          || entersMidway(start, target)
          || entersMidway(positionOf(handler.tryEnd()) - 1, target)) {
        return false;
      }
    }
    return true;
  }

  private boolean entersMidway(int from, int to) {
    return loops.headMap(to).values().stream()
        .anyMatch(loop -> loop.contains(to) && !loop.contains(from));
  }

  private void run(int slots) {
    Frame.Source source = new Frame.Source();
    Map<Integer, Frame> waiting = new HashMap<>();
    Frame frame = Frame.unknown(slots, source);
    for (int at = 0; at < code.size(); at++) {
      frame = Frame.merge(frame, waiting.remove(at));
      for (ExceptionCatch handler : handlers) {
        // One that covers itself, as after synchronized, may be entered with anything.
        if (positionOf(handler.handler()) == at && positionOf(handler.tryEnd()) > at) {
          frame = Frame.unknown(slots, source).caught();
        }
      }
      if (frame == null) {
        continue;
      }
      Loop loop = loops.get(at);
      if (loop != null) {
        frame.enter(loop);
      }
      if (code.get(at) instanceof Instruction instruction) {
        frame = step(at, instruction, frame, waiting);
      }
    }
  }

  private @Nullable Frame step(
      int at, Instruction instruction, Frame frame, Map<Integer, Frame> waiting) {
    for (ExceptionCatch handler : handlers) {
      if (positionOf(handler.tryStart()) <= at && at < positionOf(handler.tryEnd())) {
        waiting.merge(positionOf(handler.handler()), frame.caught(), Frame::merge);
      }
    }
    List<Value> taken = frame.execute(at, instruction);
    operands.put(at, taken);
    toNewArrays.set(at, !taken.isEmpty() && frame.isOnlyOnStack(taken.getFirst()));
    for (int target : targets(at)) {
      if (target > at) {
        waiting.merge(target, frame.copy(), Frame::merge);
      } else {
        Objects.requireNonNull(loops.get(target)).repeats.add(frame.locals.clone());
      }
    }
    boolean goesOn =
        instruction instanceof BranchInstruction
            ? instruction.opcode() != Opcode.GOTO && instruction.opcode() != Opcode.GOTO_W
            : targets(at).isEmpty()
                && !(instruction instanceof ReturnInstruction)
                && !(instruction instanceof ThrowInstruction);
    return goesOn ? frame : null;
  }
}
