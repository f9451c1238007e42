package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;

/** The client's side of PMI-1, in which each request has one reply and none overlap. */
final class PmiClient {
  /** Slurm takes lines of 1,024 bytes, so a long value goes in pieces, each under its own key. */
  private static final int PIECE = 768;

  private static final String CONTINUED = ",";

  private final PmiChannel channel;
  private final String store;
  private volatile int generation;

  PmiClient(PmiChannel channel) {
    this.channel = channel;
    ask(PmiMessage.of("init").with("pmi_version", 1).with("pmi_subversion", 1), "start");
    store = ask(PmiMessage.of("get_my_kvsname"), "name the job").word("kvsname");
  }

  void put(String key, String value) {
    String word = PmiMessage.encode(value);
    for (int piece = 0; piece * PIECE < word.length(); piece++) {
      String rest = word.substring(piece * PIECE);
      String part = rest.length() > PIECE ? rest.substring(0, PIECE) + CONTINUED : rest;
      ask(about("put", key, piece).with("value", part), "publish " + key);
    }
  }

  String get(String key) {
    String word = CONTINUED;
    for (int piece = 0; word.endsWith(CONTINUED); piece++) {
      word += ask(about("get", key, piece), "find " + key).word("value");
    }
    return PmiMessage.decode(word.replace(CONTINUED, ""));
  }

  /** Lets every key be put anew, which servers do not allow. All ranks must do it. */
  synchronized void forgetKeys() {
    generation++;
  }

  /** Returns the number of this rank's program. Slurm has none, and says -1. */
  int program() {
    return Math.max(0, ask(PmiMessage.of("get_appnum"), "number the program").number("appnum"));
  }

  void barrier() {
    ask(PmiMessage.of("barrier_in"), "gather the ranks");
  }

  void finish() {
    ask(PmiMessage.of("finalize"), "finish");
    try {
      channel.close();
    } catch (IOException e) {
      throw lost(e);
    }
  }

  private PmiMessage about(String command, String key, int piece) {
    return PmiMessage.of(command)
        .with("kvsname", store)
        .with("key", generation + "." + piece + PmiMessage.encode(key));
  }

  private synchronized PmiMessage ask(PmiMessage request, String purpose) {
    try {
      channel.send(request);
      PmiMessage reply = channel.receive();
      if (!reply.succeeded()) {
        throw new MpiException(
            ErrorClass.OTHER, "the launcher could not " + purpose + ": " + reply.line());
      }
      return reply;
    } catch (IOException e) {
      throw lost(e);
    }
  }

  private static MpiException lost(IOException cause) {
    return new MpiException(ErrorClass.PROC_ABORTED, "the launcher has gone", cause);
  }
}
