package dev.cohort.mpi.window;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.Storage;
import dev.cohort.mpi.data.TypeMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The user's own memory in a window, by the address at which other ranks find it. */
public final class Regions {
  /** Between two regions, so that an access that runs off one cannot land in the next. */
  private static final long GAP = 1L << 32;

  /** The open span keeps a block of the shared heap from being freed. */
  record Region(Object base, long offset, long bytes, Span pin) {}

  private final ConcurrentSkipListMap<Long, Region> byAddress = new ConcurrentSkipListMap<>();
  private long next;

  /** Makes an empty set. In a dynamic window, no region has the address 0. */
  public Regions(boolean dynamic) {
    next = dynamic ? GAP : 0;
  }

  /** Adds memory, and returns its address. */
  public synchronized long add(Object base, long offset, long bytes) {
    if (Storage.isConfined(base)) {
      throw new MpiException(
          ErrorClass.RMA_ATTACH,
          "other ranks cannot reach a confined segment; use a shared arena or the shared heap");
    }
    var pin = new Span();
    if (!base.getClass().isArray()) {
      pin.open(base, offset, bytes, TypeMap.BYTE, true, false);
    }
    long address = next;
    next = (address + bytes + 2 * GAP) & -GAP;
    byAddress.put(address, new Region(base, offset, bytes, pin));
    return address;
  }

  public void remove(long address) {
    Region region = byAddress.remove(address);
    if (region == null) {
      throw new MpiException(ErrorClass.BASE, "nothing was attached at " + address);
    }
    region.pin.close(0);
  }

  public void clear() {
    byAddress.keySet().forEach(this::remove);
  }

  /** Returns the one region that holds the data of an access, with its address, or throws. */
  Map.Entry<Long, Region> find(Access access) {
    Map.Entry<Long, Region> found =
        byAddress.floorEntry(access.offset + access.type.low(access.count));
    if (found == null) {
      throw new MpiException(ErrorClass.RMA_RANGE, "nothing is attached at " + access.offset);
    }
    access.requireWithin(found.getKey(), found.getValue().bytes);
    return found;
  }

  /** Opens a span on the data of an access. */
  void open(Span span, Access access) {
    Map.Entry<Long, Region> found = find(access);
    Region region = found.getValue();
    long at = region.offset + access.offset - found.getKey();
    Class<?> component = Storage.component(region.base);
    if (!access.type.fitsArrayOf(component, at, access.count)
        && !(access.isRaw() && component.isPrimitive())) {
      throw new MpiException(
          ErrorClass.TYPE,
          "data of " + access.type + " does not lie on whole elements of " + component.getName());
    }
    if (access.kind == Access.Kind.PUT) {
      span.openToOverwrite(region.base, at, access.count, access.type, false);
    } else {
      span.open(region.base, at, access.count, access.type, access.kind.writes(), false);
    }
  }
}
