package dev.cohort.launcher.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** Headless Chromium with one tab, driven through its DevTools protocol on loopback. */
final class Browser implements WebSocket.Listener {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FLAGS =
      "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
          + " --disable-component-update --disable-sync --remote-debugging-port=0"
          + " --window-size=1280,1100";

  /** What pages have thrown or logged as errors, and the addresses that they have asked for. */
  final List<String> errors = new ArrayList<>();

  final List<String> requests = new ArrayList<>();

  private final Process process;
  private final WebSocket socket;
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private String session = "";
  private int calls;

  static Optional<Path> find() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  Browser(Path program, Path profile) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(program.toString(), "--user-data-dir=" + profile));
    command.addAll(List.of(FLAGS.split(" ", -1)));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Path log = profile.resolve("log");
    command.add("about:blank");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("TMPDIR", profile.toString());
    process = builder.redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    while (!Files.readString(log).matches("(?s).*ws://\\S+\n.*")) {
      assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
      Thread.sleep(20);
    }
    URI address = URI.create(Files.readString(log).replaceAll("(?s).*(ws://\\S+).*", "$1"));
    socket = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(address, this).get();
    JsonNode tab = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
    session =
        call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
            .get("sessionId")
            .asText();
    for (String domain : List.of("Runtime", "Log", "Network")) {
      call(domain + ".enable", Map.of());
    }
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      messages.add(partial.toString());
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  JsonNode call(String method, Map<String, ?> parameters) throws Exception {
    var call = JSON.createObjectNode().put("id", ++calls).put("method", method);
    call.putPOJO("params", parameters);
    socket
        .sendText((session.isEmpty() ? call : call.put("sessionId", session)).toString(), true)
        .get();
    while (true) {
      JsonNode message = JSON.readTree(messages.take());
      if (message.path("id").asInt() == calls) {
        assertThat(message.has("error")).as(message.toString()).isFalse();
        return message.get("result");
      }
      switch (message.path("method").asText()) {
        case "Runtime.exceptionThrown", "Log.entryAdded" -> errors.add(message.toString());
        case "Network.requestWillBeSent" ->
            requests.add(message.at("/params/request/url").asText());
        default -> {}
      }
    }
  }

  /** Returns the value of an expression, once the page has drawn its next frame. */
  JsonNode evaluate(String expression) throws Exception {
    String later = "new Promise(requestAnimationFrame).then(() => " + expression + ")";
    JsonNode answer =
        call(
            "Runtime.evaluate",
            Map.of("expression", later, "awaitPromise", true, "returnByValue", true));
    assertThat(answer.has("exceptionDetails")).as(answer.toString()).isFalse();
    return answer.at("/result/value");
  }

  /** Returns the text that is shown in the first element that fits a selector. */
  String text(String selector) throws Exception {
    return evaluate("document.querySelector('" + selector + "')?.innerText ?? ''").asText();
  }

  /** Moves the mouse, or turns its wheel, at a point from the corner of an element. */
  void point(String selector, double x, double y, int wheel) throws Exception {
    JsonNode box =
        evaluate("document.querySelector('" + selector + "').getBoundingClientRect().toJSON()");
    call(
        "Input.dispatchMouseEvent",
        Map.of(
            "type",
            wheel == 0 ? "mouseMoved" : "mouseWheel",
            "x",
            box.get("x").asDouble() + x,
            "y",
            box.get("y").asDouble() + y,
            "deltaX",
            0,
            "deltaY",
            wheel));
  }

  void close() throws InterruptedException {
    socket.abort();
    List<ProcessHandle> helpers = process.descendants().toList();
    process.destroyForcibly().waitFor();
    helpers.forEach(ProcessHandle::destroyForcibly);
    // They write to the profile until they have died, and then may wait long to be reaped.
    while (helpers.stream().anyMatch(helper -> helper.info().command().isPresent())) {
      Thread.sleep(10);
    }
  }
}
