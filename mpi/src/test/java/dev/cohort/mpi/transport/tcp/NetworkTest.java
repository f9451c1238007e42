package dev.cohort.mpi.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.tcp.Network.Local;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice among addresses, on hosts that are only described. Nothing here opens a socket. */
class NetworkTest {
  private static final Local LOOPBACK = local("lo", 1, "127.0.0.1/8", 1000);
  private static final Local LINK_LOCAL = local("eth0", 2, "fe80::1/64", 1000);
  private static final Network HOST =
      new Network(
          List.of(
              LOOPBACK,
              LINK_LOCAL,
              local("eth0", 2, "192.0.2.1/24", 1000),
              local("ib0", 3, "2001:db8::1/64", 100_000),
              local("docker0", 4, "172.17.0.1/16", 10_000),
              local("tun0", 5, "198.51.100.1/24", 1)));

  private static Local local(String name, int index, String subnet, int megabits) {
    return new Local(name, index, Subnet.parse(subnet), megabits);
  }

  private static List<String> routes(Network network, String... endpoints) throws IOException {
    return network.routesTo(Stream.of(endpoints).map(Endpoint::parse).toList()).stream()
        .map(route -> route.address().getHostAddress())
        .toList();
  }

  private static List<String> offered(Network network, String... chosen) {
    return network.endpoints(List.of(chosen)).stream()
        .map(endpoint -> endpoint.address().getHostAddress())
        .toList();
  }

  @Test
  void theFastestComesFirstAndAnAddressOfBothHostsLast() throws IOException {
    assertThat(
            routes(
                HOST, "172.17.0.1@10000", "198.51.100.2@1", "192.0.2.2@1000", "2001:db8::2@100000"))
        .containsExactly("2001:db8:0:0:0:0:0:2", "192.0.2.2", "198.51.100.2", "172.17.0.1");
  }

  @Test
  void theSlowerEndCountsAndThenARouterInBetween() throws IOException {
    assertThat(routes(HOST, "198.51.100.2@40000", "203.0.113.2@1000", "192.0.2.2@1000"))
        .containsExactly("192.0.2.2", "203.0.113.2", "198.51.100.2");
  }

  @Test
  void aLinkLocalAddressIsTriedOnEachLink() throws IOException {
    var network = new Network(List.of(LINK_LOCAL, local("eth1", 7, "fe80::7/64", 1000)));
    assertThat(routes(network, "fe80::2@1000"))
        .containsExactly("fe80:0:0:0:0:0:0:2%2", "fe80:0:0:0:0:0:0:2%7");
  }

  @Test
  void narrowAddressesAreOfferedOnlyIfThereAreNoOthers() {
    assertThat(offered(HOST)).hasSize(4).noneMatch(address -> address.matches("(127|fe80).*"));
    assertThat(offered(new Network(List.of(LOOPBACK, LINK_LOCAL))))
        .containsExactly("fe80:0:0:0:0:0:0:1");
    assertThat(offered(new Network(List.of(LOOPBACK)))).containsExactly("127.0.0.1");
  }

  @Test
  void theUserChoosesByNameOrSubnet() {
    assertThat(offered(HOST, "eth0", "eth9")).containsExactly("192.0.2.1");
    assertThat(offered(HOST, "172.16.0.0/12")).containsExactly("172.17.0.1");
    assertThat(offered(HOST, "^docker0", "^ib0", "^198.51.100.0/24")).containsExactly("192.0.2.1");
    assertThatThrownBy(() -> offered(HOST, "172.16.0.0/16"))
        .hasMessageContainingAll("--interface 172.16.0.0/16", "eth0 192.0.2.1");
    assertThatThrownBy(() -> offered(HOST, "10.0.0.0/33")).hasMessageContaining("is not a subnet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0-5", "9-8", "1-65536", "a-b", "5-", "-5", "1-2-3"})
  void refusesPortsThatAreNoRange(String ports) {
    assertThatThrownBy(() -> Settings.parse(null, ports, false))
        .isInstanceOf(MpiException.class)
        .hasMessageStartingWith("--ports " + ports + " is not a range");
  }

  @Test
  void aCardSurvivesAsOneWord() {
    var endpoints = List.of(Endpoint.parse("192.0.2.1@1000"), Endpoint.parse("2001:db8::1@5"));
    var card = new Card("odd, name", 4000, Secret.draw(), endpoints);
    Card read = Card.parse(card.text());
    assertThat(card.text()).doesNotContainAnyWhitespaces().isEqualTo(read.text());
    assertThat(read.host()).isEqualTo("odd, name");
    assertThat(read.endpoints).isEqualTo(endpoints);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "h,1,S",
        "h,0,S,::1@1",
        "h,1,00,::1@1",
        "h,1,S,name@1",
        "h,1,S,::1",
        "%,1,S,::1@1"
      })
  void refusesWhatIsNoCard(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Card.parse(text.replace("S", Secret.draw().reveal())));
  }
}
