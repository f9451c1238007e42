package dev.cohort.mpi.transport.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** All that it takes to reach a {@link Listener} and be let in. */
public final class Card {
  private static final int FIXED_FIELDS = 3;

  private final String host;
  final int port;
  final Secret secret;
  final List<Endpoint> endpoints;

  Card(String host, int port, Secret secret, List<Endpoint> endpoints) {
    this.host = host;
    this.port = port;
    this.secret = secret;
    this.endpoints = endpoints;
  }

  /** Reads what {@link #text} returned, or throws an {@link IllegalArgumentException}. */
  public static Card parse(String text) {
    String[] fields = text.split(",", -1);
    if (fields.length <= FIXED_FIELDS) {
      throw new IllegalArgumentException("it has no address");
    }
    int port = Integer.parseInt(fields[1]);
    if (port < 1 || port > Settings.HIGHEST_PORT) {
      throw new IllegalArgumentException("there is no port " + port);
    }
    List<Endpoint> endpoints = new ArrayList<>();
    for (int i = FIXED_FIELDS; i < fields.length; i++) {
      endpoints.add(Endpoint.parse(fields[i]));
    }
    return new Card(URLDecoder.decode(fields[0], UTF_8), port, Secret.parse(fields[2]), endpoints);
  }

  /** Returns the name of the listener's host, which serves only for messages. */
  public String host() {
    return host;
  }

  /** Returns the card as one word, which holds the secret. */
  public String text() {
    var text = new StringJoiner(",");
    text.add(URLEncoder.encode(host, UTF_8)).add(Integer.toString(port)).add(secret.reveal());
    for (Endpoint endpoint : endpoints) {
      text.add(endpoint.toString());
    }
    return text.toString();
  }
}
