package dev.cohort.launcher.trace;

import static dev.cohort.launcher.trace.ScriptedJob.RECEIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cohort.mpi.trace.Activity;
import dev.cohort.mpi.trace.Site;
import dev.cohort.mpi.trace.Traffic;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page, in a real browser. */
class PageTest {
  /** Where the rows of a small job's timeline begin, and how high they are. */
  private static final int LEFT = 64;

  private static final int TOP = 22;
  private static final int ROW = 40;

  private static Browser browser;

  @TempDir Path folder;

  @BeforeAll
  static void startBrowser(@TempDir Path profile) throws Exception {
    assumeTrue(Browser.find().isPresent(), "chromium is not installed");
    browser = new Browser(Browser.find().orElseThrow(), profile);
  }

  @AfterAll
  static void endBrowser() throws Exception {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void thePageHadNoErrorAndAskedForNothing() {
    assertThat(browser.errors).isEmpty();
    assertThat(browser.requests).filteredOn(url -> !url.endsWith("/run.html")).isEmpty();
  }

  private Path open(ScriptedJob job, String title, String failure) throws Exception {
    Path file = folder.resolve("run.html");
    try (OutputStream out = Files.newOutputStream(file)) {
      new Page(job.timeline(), title, failure).write(out);
    }
    browser.call("Page.navigate", Map.of("url", file.toUri().toString()));
    while (!browser.text("#title").equals(title) || browser.text("#shown").isEmpty()) {
      assertThat(browser.text("#verdict")).doesNotContain("cannot be read");
    }
    return file;
  }

  private static double width() throws Exception {
    return browser.evaluate("byId('timeline').clientWidth").asDouble() - LEFT;
  }

  private static String tipAt(double share, double row) throws Exception {
    browser.point("#timeline", LEFT + share * width(), TOP + (row + 0.5) * ROW, 0);
    return browser.text("#tip");
  }

  @Test
  void itShowsCallsArrowsTrafficAndDelaysAndNamesStayText() throws Exception {
    String name = "</script><!--<img src=x onerror=alert(1)>\"'\\ é😀";
    ScriptedJob job = new ScriptedJob(folder, 2).withRanks(2);
    job.comm = name;
    job.enter(0, 1, new Site("receive", Activity.RECEIVE, name, name));
    job.pass(5_000_000, 0, 5_000_000, 1);
    job.send(7_000_000, 0, 1, Traffic.MESSAGE);
    job.enter(8_000_000, 1, RECEIVE);
    job.at(10_000_000, 0);
    open(job, name, "failed: " + name);

    assertThat(browser.text("#failure")).isEqualTo("failed: " + name);
    assertThat(browser.text("#verdict"))
        .isEqualTo(
            "1 call never returned: rank 1 waited 2 ms in receive at A.java:2. Rank 0 caused 100%"
                + " of the other waiting, mostly on its way to send at A.java:1.");
    assertThat(browser.text("#delays-note")).containsSubsequence("7 ms in all", "2 ms");
    assertThat(browser.text("#legend")).contains("never returned");
    assertThat(browser.text("#delays tbody")).containsSubsequence("rank 0", "5 ms", "A.java:1");
    assertThat(browser.text("#sites tbody")).containsSubsequence("receive", name, "5 ms", "2 ms");
    assertThat(tipAt(0.25, 1))
        .contains("receive at " + name, "waited 5 ms for rank 0", "tag 7, 8 B, " + name);
    assertThat(tipAt(0.9, 1)).contains("A.java:2", "had not returned after 2 ms");
    assertThat(tipAt(0.5, 0.5)).contains("rank 0 → rank 1", "8 B, tag 7", "met its receive");
    assertThat(tipAt(0.705, 0.5)).contains("rank 0 → rank 1", "never received");
    browser.point("#matrix", 54 + 110 + 20, 18 + 20, 0);
    assertThat(browser.text("#tip")).contains("rank 0 → rank 1", "16 B in 2 messages");
    assertThat(browser.evaluate("document.querySelectorAll('img, script').length").asInt())
        .isEqualTo(2);
    String pixel =
        "byId('timeline').getContext('2d').getImageData(%d, %d, 1, 1).data.join()"
            .formatted(LEFT + 3, TOP + ROW + 10);
    String[] rgb = browser.evaluate(pixel).asText().split(",", -1);
    assertThat(Integer.parseInt(rgb[0]) - Integer.parseInt(rgb[2])).as("orange").isGreaterThan(60);
  }

  @Test
  void aMillionCallsZoomDownToSingleOnes() throws Exception {
    ScriptedJob job = new ScriptedJob(folder, 2).withRanks(2);
    for (int hop = 0; hop < 500_000; hop++) {
      job.enter(hop * 1000L, 1 - hop % 2, RECEIVE);
      job.pass(hop * 1000L + 100, hop % 2, hop * 1000L + 999, 1 - hop % 2);
    }
    assertThat(Files.size(open(job, "a million", ""))).isLessThan(20 << 20);
    assertThat(browser.text("#shown")).contains("1,000,000 calls and 500,000 messages", "zoom in");
    assertThat(browser.evaluate("document.querySelectorAll('*').length").asInt()).isLessThan(300);
    browser.point("#timeline", LEFT + width() / 2, TOP + ROW, -3300);
    while (browser.text("#shown").contains("zoom in")) {
      assertThat(browser.errors).isEmpty();
    }
    assertThat(browser.text("#shown"))
        .matches("8.35 µs in view, with 1\\d calls and \\d+ messages.");
    assertThat(tipAt(0.55, 0) + tipAt(0.55, 1)).contains("receive at A.java:2", "999 ns");
  }

  @Test
  void aJobThatNeverBeganHasAPageToo() throws Exception {
    open(new ScriptedJob(folder, 2), "nothing", "there is no class A");
    assertThat(browser.text("#verdict")).isEqualTo("No rank began to use MPI.");
  }
}
