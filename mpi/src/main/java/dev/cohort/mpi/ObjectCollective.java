package dev.cohort.mpi;

import dev.cohort.mpi.Shape.Role;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.data.Sizes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One collective call that moves objects. */
final class ObjectCollective<T extends @Nullable Object> {
  private static final byte[] NOTHING = {};

  private final Comm comm;
  private final InferredCounts bytes;
  private final Parcels<T> parcels;

  ObjectCollective(Comm comm, String call, Class<? super T> type) {
    this.comm = comm;
    bytes = new InferredCounts(comm, call, Purpose.OBJECTS);
    parcels = new Parcels<>(comm, call, type);
  }

  @SuppressWarnings("NullAway") // The root's object is null only if T may be.
  T broadcast(@Nullable T object, int root) {
    Role role = Role.of(comm, root);
    byte[] parcel = bytes.broadcast(role.isRoot ? parcels.pack(object) : NOTHING, root);
    parcels.requireSuccess();
    return role.isRoot || !role.hasBlock ? object : parcels.unpack(parcel);
  }

  List<T> gather(T mine, int root) {
    return unpack(
        bytes.gather(Buf.of(Role.of(comm, root).hasBlock ? parcels.pack(mine) : NOTHING), root));
  }

  List<T> allGather(T mine) {
    return unpack(bytes.allGather(Buf.of(parcels.pack(mine))));
  }

  T scatter(@Nullable List<? extends T> objects, int root) {
    Blocks<byte[]> send = Role.of(comm, root).isRoot ? pack(objects) : null;
    return parcels.unpack(bytes.scatter(send, root, byte[].class));
  }

  List<T> allToAll(List<? extends T> objects) {
    return unpack(bytes.allToAll(pack(objects), byte[].class));
  }

  private Blocks<byte[]> pack(@Nullable List<? extends T> objects) {
    int ranks = comm.partners();
    if (objects == null || objects.size() != ranks) {
      int given = objects == null ? 0 : objects.size();
      return refuse("gave " + given + " objects for " + ranks + " ranks");
    }
    List<byte[]> packed = new ArrayList<>();
    for (T object : objects) packed.add(parcels.pack(object));
    long total = packed.stream().mapToLong(parcel -> parcel.length).sum();
    return total > Sizes.LONGEST_ARRAY
        ? refuse("gave objects of " + total + " bytes, which is over 2 GiB")
        : join(packed);
  }

  private Blocks<byte[]> refuse(String what) {
    return join(Collections.nCopies(comm.partners(), parcels.fail(ErrorClass.COUNT, what, null)));
  }

  private static Blocks<byte[]> join(List<byte[]> packed) {
    long[] lengths = packed.stream().mapToLong(parcel -> parcel.length).toArray();
    byte[] all = new byte[Math.toIntExact(Arrays.stream(lengths).sum())];
    packed.forEach(ByteBuffer.wrap(all)::put);
    return Blocks.of(Buf.of(all), lengths);
  }

  private List<T> unpack(Gathered<byte[]> all) {
    parcels.requireSuccess();
    List<T> objects = new ArrayList<>(all.size());
    for (int rank = 0; rank < all.size(); rank++) {
      int start = all.offset(rank);
      objects.add(parcels.unpack(Arrays.copyOfRange(all.data(), start, start + all.count(rank))));
    }
    return objects;
  }
}
