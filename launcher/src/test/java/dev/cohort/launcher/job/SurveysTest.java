package dev.cohort.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.host.Orders;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SurveysTest implements Orders {
  private final Surveys surveys = new Surveys(1, List.of(this));
  private boolean hasLifeline;

  @Test
  void aRankWhoseLifelineConnectsDuringASurveyIsAskedAgain() throws InterruptedException {
    surveys.started(0);
    assertThat(surveys.take(true, TimeUnit.SECONDS.toNanos(5))).containsExactly("detailed");
  }

  @Override
  public void survey(int number, boolean detailed) {
    if (hasLifeline) {
      surveys.answer(number, 0, detailed ? "detailed" : "brief");
    } else {
      hasLifeline = true;
      surveys.started(0);
    }
  }

  @Override
  public void release(Map<String, String> published) {}

  @Override
  public void end(boolean succeeded) {}

  @Override
  public void show(String picture) {}
}
