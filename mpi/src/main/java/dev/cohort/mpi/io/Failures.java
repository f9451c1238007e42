package dev.cohort.mpi.io;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Map;

/** Sorts what the operating system reports into the standard's classes. */
final class Failures {
  /** The JDK passes most errors on as the system's text alone. */
  private static final Map<String, ErrorClass> BY_TEXT =
      Map.of(
          "No space left", ErrorClass.NO_SPACE,
          "not enough space", ErrorClass.NO_SPACE,
          "quota exceeded", ErrorClass.QUOTA,
          "Read-only file system", ErrorClass.READ_ONLY,
          "Operation not permitted", ErrorClass.ACCESS,
          "Is a directory", ErrorClass.BAD_FILE,
          "Not a directory", ErrorClass.BAD_FILE,
          "name too long", ErrorClass.BAD_FILE,
          "Text file busy", ErrorClass.FILE_IN_USE,
          "used by another process", ErrorClass.FILE_IN_USE);

  private Failures() {}

  static MpiException of(IOException e) {
    return switch (e) {
      case NoSuchFileException _ ->
          new MpiException(ErrorClass.NO_SUCH_FILE, "no such file or folder", e);
      case AccessDeniedException _ -> new MpiException(ErrorClass.ACCESS, "permission denied", e);
      case FileAlreadyExistsException _ ->
          new MpiException(ErrorClass.FILE_EXISTS, "the file exists already", e);
      case ClosedChannelException _ ->
          new MpiException(ErrorClass.FILE, "the file has been closed", e);
      case FileSystemException named -> byText(String.valueOf(named.getReason()), e);
      default -> byText(String.valueOf(e.getMessage()), e);
    };
  }

  private static MpiException byText(String text, IOException cause) {
    for (var known : BY_TEXT.entrySet()) {
      if (text.contains(known.getKey())) return new MpiException(known.getValue(), text, cause);
    }
    return new MpiException(ErrorClass.IO, text, cause);
  }
}
