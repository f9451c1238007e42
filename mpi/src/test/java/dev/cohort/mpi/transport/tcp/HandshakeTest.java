package dev.cohort.mpi.transport.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A listener lets in those who know its secret, and goes on whatever others do. */
class HandshakeTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int GREETING = 24;
  private static final int PROOF = 32;

  private final Secret secret = Secret.draw();
  private final BlockingQueue<SocketChannel> calls = new LinkedBlockingQueue<>();
  private final Listener listener =
      new Listener(Settings.parse(null, null, false), true, secret, "rank", calls::add);
  private final int port = listener.card().port;

  HandshakeTest() throws IOException {}

  /** Whatever a test has done, no stranger got in, and a friend still does. */
  @AfterEach
  void stillServes() throws Exception {
    try (listener) {
      assertThat(calls).isEmpty();
      assertConnected(Dialer.dial(Card.parse(listener.card().text()), "rank", PATIENCE));
    }
  }

  private void assertConnected(SocketChannel dialed) throws Exception {
    try (dialed;
        SocketChannel answered = calls.poll(60, SECONDS)) {
      dialed.socket().getOutputStream().write(42);
      assertThat(answered.socket().getInputStream().read()).isEqualTo(42);
    }
  }

  @Test
  void refusesAnotherSecretAndAnotherName() {
    assertThatIOException()
        .isThrownBy(() -> Dialer.dial(card(port, Secret.draw()), "rank", PATIENCE))
        .withMessageContaining(port + " (another job or rank listens there)");
    assertThatIOException()
        .isThrownBy(() -> Dialer.dial(listener.card(), "other rank", PATIENCE))
        .withMessageContaining("another job or rank");
  }

  @Test
  void hangsUpOnJunkWithoutAWord() throws IOException {
    var random = new Random(1);
    for (int length : new int[] {1, 5, GREETING, 4000}) {
      byte[] junk = new byte[length];
      random.nextBytes(junk);
      assertThat(answerTo(junk)).isEmpty();
    }
  }

  @Test
  void tellsAnotherVersionItsOwnAndNoMore() throws IOException {
    assertThat(answerTo(greeting(Handshake.VERSION + 1))).hasSize(GREETING);
  }

  @Test
  void dropsSilentCallersAndServesMeanwhile() throws Exception {
    List<Socket> silent = new ArrayList<>();
    try {
      for (int i = 0; i < 300; i++) {
        silent.add(new Socket(LOOPBACK, port));
      }
      assertConnected(Dialer.dial(listener.card(), "rank", PATIENCE));
      for (Socket socket : silent) {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    } finally {
      silent.forEach(Sockets::close);
    }
  }

  @Test
  void theSecretStaysOffTheWireAndARecordingIsUseless() throws Exception {
    var said = new ByteArrayOutputStream();
    var heard = new ByteArrayOutputStream();
    try (var tap = new ServerSocket(0, 1, LOOPBACK);
        var toListener = new Socket(LOOPBACK, port)) {
      var dial = start(() -> Dialer.dial(card(tap.getLocalPort(), secret), "rank", PATIENCE));
      try (Socket toDialer = tap.accept()) {
        for (int bytes : new int[] {GREETING, PROOF}) {
          relay(toDialer, toListener, bytes, said);
          relay(toListener, toDialer, bytes, heard);
        }
        dial.get().close();
        calls.take().close();
      }
    }
    String key = new String(HexFormat.of().parseHex(secret.reveal()), ISO_8859_1);
    assertThat(said.toString(ISO_8859_1) + heard.toString(ISO_8859_1))
        .doesNotContain(key, secret.reveal());
    assertThat(answerTo(said.toByteArray())).endsWith(new byte[PROOF]);
  }

  @Test
  void aDialerSaysWhatItFoundInstead() throws Exception {
    assertThat(failureWith("SSH-2.0".getBytes(ISO_8859_1))).contains("another program");
    assertThat(failureWith(greeting(Handshake.VERSION + 1))).contains("another version of Cohort");
    byte[] impostor = Arrays.copyOf(greeting(Handshake.VERSION), GREETING + PROOF);
    assertThat(failureWith(impostor)).contains("another job or rank");
  }

  @Test
  void aDialerThatWasDroppedDialsAgain() throws Exception {
    try (var first = new ServerSocket(0, 1, LOOPBACK)) {
      var dial = start(() -> Dialer.dial(card(first.getLocalPort(), secret), "rank", PATIENCE));
      first.accept().close();
      try (Socket again = first.accept();
          var toListener = new Socket(LOOPBACK, port)) {
        for (int bytes : new int[] {GREETING, PROOF}) {
          relay(again, toListener, bytes, new ByteArrayOutputStream());
          relay(toListener, again, bytes, new ByteArrayOutputStream());
        }
        assertThat(dial.get().isConnected()).isTrue();
        dial.get().close();
        calls.take().close();
      }
    }
  }

  @Test
  void aDialerGivesUpOnSilenceWhenItsPatienceEnds() throws IOException {
    try (var silent = new ServerSocket(0, 1, LOOPBACK)) {
      Card card = card(silent.getLocalPort(), secret);
      assertThatIOException()
          .isThrownBy(() -> Dialer.dial(card, "rank", Duration.ofMillis(100)))
          .withMessageContaining("(no answer)");
    }
  }

  @Test
  void aListenerStaysWithinItsPorts() {
    Settings taken = Settings.parse(null, port + "-" + port, false);
    assertThatIOException()
        .isThrownBy(() -> new Listener(taken, true, secret, "rank", calls::add))
        .withMessageContaining("none of --ports " + port + "-" + port + " is free");
  }

  private static Card card(int port, Secret secret) {
    return new Card("host", port, secret, List.of(new Endpoint(LOOPBACK, 1)));
  }

  private static byte[] greeting(int version) {
    return ("Cohort\0" + (char) version + "sixteen byte str").getBytes(ISO_8859_1);
  }

  /** Returns all that the listener says before it hangs up. */
  private byte[] answerTo(byte[] bytes) throws IOException {
    var answer = new ByteArrayOutputStream();
    try (var socket = new Socket(LOOPBACK, port)) {
      socket.getOutputStream().write(bytes);
      socket.getInputStream().transferTo(answer);
    } catch (SocketException expected) {
      // A socket that closes with bytes unread is reset.
    }
    return answer.toByteArray();
  }

  private String failureWith(byte[] answer) throws Exception {
    try (var server = new ServerSocket(0, 1, LOOPBACK)) {
      Card card = card(server.getLocalPort(), secret);
      var failure =
          start(
              () ->
                  assertThatIOException()
                      .isThrownBy(() -> Dialer.dial(card, "rank", PATIENCE))
                      .actual());
      try (Socket socket = server.accept()) {
        socket.getOutputStream().write(answer);
        return failure.get().getMessage();
      }
    }
  }

  private static void relay(Socket from, Socket to, int count, ByteArrayOutputStream record)
      throws IOException {
    byte[] bytes = from.getInputStream().readNBytes(count);
    record.write(bytes);
    to.getOutputStream().write(bytes);
  }

  private static <T> FutureTask<T> start(Callable<T> work) {
    var task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }
}
