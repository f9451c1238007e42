package dev.cohort.launcher.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WhereaboutsTest {
  @Test
  void oneHostHasOneNameAndOnePlaceForFolders() {
    Whereabouts first = new Whereabouts("a", "one", List.of("one"));
    Whereabouts second = new Whereabouts("a", "two", List.of("one", "two"));
    assertThat(first.isWith(second)).isTrue();
    assertThat(second.isWith(first)).isTrue();
    assertThat(first.isWith(new Whereabouts("a", "two", List.of("two")))).isFalse();
    assertThat(first.isWith(new Whereabouts("b", "two", List.of("one", "two")))).isFalse();
  }
}
