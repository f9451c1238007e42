package dev.cohort.mpi;

import dev.cohort.mpi.data.Runs;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.io.View;
import org.jspecify.annotations.Nullable;

/** A view that has been checked, with its types as they lie in the file. */
final class FileView {
  final MpiFile.View given;
  final View bytes;

  /** The size of an element in the file. The user's offsets count these. */
  final long unit;

  /** Null if data goes to the file as it is. */
  final @Nullable FileForm form;

  FileView(MpiFile.View given, boolean writable) {
    this.given = given;
    DataRepresentation representation = given.representation();
    form = DataRepresentation.NATIVE.equals(representation) ? null : new FileForm(representation);
    if (given.displacement() < 0) {
      throw new MpiException(
          ErrorClass.ARG, "displacement " + given.displacement() + " is negative");
    }
    unit = inFile(given.elementType()).size();
    if (unit == 0) {
      throw new MpiException(ErrorClass.TYPE, "the element type has no data");
    }
    TypeMap tile = inFile(given.fileType());
    requireElements("the file type " + given.fileType(), given.fileType().map, 1, tile.size());
    if (tile.size() > 0) requireSound(tile, writable);
    bytes = new View(Sizes.plus(given.displacement(), 0), tile);
  }

  /** Returns the view of a file that has just been opened. */
  static FileView ofAllBytes() {
    return new FileView(
        new MpiFile.View(0, Datatype.BYTE, Datatype.BYTE, DataRepresentation.NATIVE), false);
  }

  private void requireSound(TypeMap tile, boolean writable) {
    String fault;
    if (tile.low(1) < 0) fault = "has a negative displacement";
    else if (tile.extent() <= 0) fault = "has an extent of " + tile.extent();
    else if (writable && !Runs.ascend(tile)) fault = "goes backwards or names a byte twice";
    else return;
    throw new MpiException(ErrorClass.TYPE, "the file type " + given.fileType() + " " + fault);
  }

  TypeMap inFile(Datatype<?> type) {
    return form == null ? type.map : form.inFile(type);
  }

  /** Throws unless some data is a whole number of elements. Bytes match any type. */
  void requireElements(Object what, TypeMap type, long count, long fileBytes) {
    TypeMap element = given.elementType().map;
    long size = count * type.size();
    boolean matches =
        size == 0
            || element.isMadeOf(byte.class)
            || type.isMadeOf(byte.class)
            || (type.element() != 0 && type.element() == element.element())
            || element.startsWith(type.signature(size), size);
    if (!matches || fileBytes % unit != 0) {
      throw new MpiException(
          ErrorClass.TYPE, what + " is not whole elements of " + given.elementType());
    }
  }

  /** Returns the position in {@link #bytes} of an element. */
  long positionOf(long offset) {
    if (offset < 0) throw new MpiException(ErrorClass.ARG, "offset " + offset + " is negative");
    return Sizes.times(offset, unit);
  }

  /** Returns the first element that lies wholly beyond a file's last byte. */
  long end(long fileSize) {
    return Math.ceilDiv(bytes.positionAt(fileSize), unit);
  }
}
