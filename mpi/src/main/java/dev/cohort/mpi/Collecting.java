package dev.cohort.mpi;

import dev.cohort.mpi.Recipe.Use;
import dev.cohort.mpi.collective.BlockList;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.plan.Collective;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A collective call. */
final class Collecting extends Scheduled {

  BlockList sendBlocks = BlockList.NONE;
  BlockList receiveBlocks = BlockList.NONE;
  Collective collective = Collective.BARRIER;
  int root;
  boolean oneBuffer;
  Purpose purpose = Purpose.DATA;
  @Nullable Op<?> op;

  private @Nullable Recipe recipe;

  Collecting set(Comm comm, String call, Collective collective) {
    bind(comm, call);
    if (this.collective != collective) { // Comparing first skips the collector's write barrier.
      this.collective = collective;
    }
    root = 0;
    oneBuffer = false;
    if (purpose != Purpose.DATA) {
      purpose = Purpose.DATA;
    }
    return this;
  }

  Collecting purpose(Purpose purpose) {
    this.purpose = purpose;
    return this;
  }

  Collecting send(@Nullable Buf<?> buf) {
    input.set(buf);
    return this;
  }

  Collecting send(@Nullable Blocks<?> blocks) {
    sendBlocks = blocks == null ? BlockList.NONE : blocks.packed;
    return send(blocks == null ? null : blocks.buf);
  }

  Collecting receive(@Nullable Buf<?> buf) {
    result.set(buf);
    return this;
  }

  Collecting receive(@Nullable Blocks<?> blocks) {
    receiveBlocks = blocks == null ? BlockList.NONE : blocks.packed;
    return receive(blocks == null ? null : blocks.buf);
  }

  Collecting inPlace(Blocks<?> blocks) {
    oneBuffer = true;
    return send(blocks).receive(blocks);
  }

  Collecting root(int root) {
    this.root = root;
    return this;
  }

  Collecting op(Op<?> op) {
    this.op = op;
    return this;
  }

  /** Returns in one word what a recipe must share with this call, beside buffers and operator. */
  long form() {
    return Recipe.form(collective, oneBuffer, purpose, root);
  }

  @Override
  boolean runPlainly(Comm comm) {
    Recipe known = comm.recipes.find(this);
    Object from = input.base;
    Object into = result.base;
    if (known == null || known.rerun == null || !known.rerun.suits(from, into)) {
      return false;
    }
    clear();
    known.rerun.run(from, input.offset, into, result.offset, call());
    return true;
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    Recipe recipe = comm.recipes.of(this);
    if (recipe.readsInput && recipe.resultUse != Use.NONE) {
      input.requireApartFrom(result);
    }
    this.recipe = recipe;
    number(comm, persistent);
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    Recipe recipe = Objects.requireNonNull(this.recipe);
    if (recipe.readsInput) {
      input.open(false, blocking);
    }
    if (recipe.resultUse == Use.OVERWRITE) {
      result.openToOverwrite(blocking);
    } else if (recipe.resultUse != Use.NONE) {
      result.open(recipe.resultUse == Use.UPDATE, blocking);
    }
    return scheduled(recipe.script, blocking);
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    long bytes = input.bytes() > 0 ? input.bytes() : result.bytes();
    return describe(mode, collective.hasRoot() ? root : Mpi.UNDEFINED, Mpi.UNDEFINED, bytes);
  }

  @Override
  void clear() {
    input.clear();
    result.clear();
    op = null;
    sendBlocks = BlockList.NONE;
    receiveBlocks = BlockList.NONE;
  }
}
