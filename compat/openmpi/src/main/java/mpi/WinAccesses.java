package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Window;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Win} that move data. */
public abstract sealed class WinAccesses permits Win {
  final Guard guard = new Guard(MPI.ERRORS_ARE_FATAL);

  WinAccesses() {}

  abstract Window core();

  /** {@code MPI_Put}. */
  public void put(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    put((Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, for arrays too. */
  public void put(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    try {
      core()
          .put(
              Memory.view(origin, orgCount, orgType),
              DIALECT.rankIn(targetRank),
              targetDisp,
              targetCount,
              targetType.core());
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Rput}. */
  public final Request rPut(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rPut(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, for arrays too. */
  public final Request rPut(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return guard.start(
        () ->
            core()
                .async()
                .put(
                    Memory.view(origin, orgCount, orgType),
                    DIALECT.rankIn(targetRank),
                    targetDisp,
                    targetCount,
                    targetType.core()));
  }

  /** {@code MPI_Get}. */
  public void get(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get((Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, for arrays too. */
  public void get(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    try {
      core()
          .get(
              Memory.view(origin, orgCount, orgType),
              DIALECT.rankIn(targetRank),
              targetDisp,
              targetCount,
              targetType.core());
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Rget}. */
  public final Request rGet(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rGet(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, for arrays too. */
  public final Request rGet(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return guard.start(
        () ->
            core()
                .async()
                .get(
                    Memory.view(origin, orgCount, orgType),
                    DIALECT.rankIn(targetRank),
                    targetDisp,
                    targetCount,
                    targetType.core()));
  }

  /** {@code MPI_Accumulate}. */
  public void accumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accumulate(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  /** The same, for arrays too. */
  public void accumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    try {
      core()
          .accumulate(
              Memory.view(origin, orgCount, orgType),
              op.on(orgType),
              DIALECT.rankIn(targetRank),
              targetDisp,
              targetCount,
              targetType.core());
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Raccumulate}. */
  public Request rAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rAccumulate(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  /** The same, for arrays too. */
  public Request rAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return guard.start(
        () ->
            core()
                .async()
                .accumulate(
                    Memory.view(origin, orgCount, orgType),
                    op.on(orgType),
                    DIALECT.rankIn(targetRank),
                    targetDisp,
                    targetCount,
                    targetType.core()));
  }

  /** {@code MPI_Get_accumulate}. */
  public void getAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer result,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    getAccumulate(
        (Object) origin,
        orgCount,
        orgType,
        (Object) result,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** The same, for arrays too. */
  public void getAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object result,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    try {
      core()
          .getAccumulate(
              op == MPI.NO_OP ? null : Memory.view(origin, orgCount, orgType),
              Memory.view(result, resultCount, resultType),
              op.on(targetType),
              DIALECT.rankIn(targetRank),
              targetDisp,
              targetCount,
              targetType.core());
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Rget_accumulate}. */
  public Request rGetAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer result,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rGetAccumulate(
        (Object) origin,
        orgCount,
        orgType,
        (Object) result,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** The same, for arrays too. */
  public Request rGetAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object result,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return guard.start(
        () ->
            core()
                .async()
                .getAccumulate(
                    op == MPI.NO_OP ? null : Memory.view(origin, orgCount, orgType),
                    Memory.view(result, resultCount, resultType),
                    op.on(targetType),
                    DIALECT.rankIn(targetRank),
                    targetDisp,
                    targetCount,
                    targetType.core()));
  }

  /** {@code MPI_Fetch_and_op}. */
  public void fetchAndOp(
      @Nullable Buffer origin, Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
      throws MPIException {
    fetchAndOp((Object) origin, (Object) result, type, targetRank, targetDisp, op);
  }

  /** The same, for arrays too. */
  public void fetchAndOp(
      @Nullable Object origin, Object result, Datatype type, int targetRank, int targetDisp, Op op)
      throws MPIException {
    getAccumulate(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
  }

  /** {@code MPI_Compare_and_swap}. */
  public void compareAndSwap(
      Buffer origin, Buffer compare, Buffer result, Datatype type, int targetRank, int targetDisp)
      throws MPIException {
    compareAndSwap(
        (Object) origin, (Object) compare, (Object) result, type, targetRank, targetDisp);
  }

  /** The same, for arrays too. */
  public void compareAndSwap(
      Object origin, Object compare, Object result, Datatype type, int targetRank, int targetDisp)
      throws MPIException {
    try {
      core()
          .compareAndSwap(
              Memory.view(compare, 1, type),
              Memory.view(origin, 1, type),
              Memory.view(result, 1, type),
              DIALECT.rankIn(targetRank),
              targetDisp);
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }
}
