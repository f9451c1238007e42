package dev.cohort.conformance;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Shortens a run that lets JUnit detect extensions, by skipping the invocations on processes. */
public final class ThreadsOnly implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return context.getDisplayName().endsWith(", processes")
        ? ConditionEvaluationResult.disabled("this run has only threads")
        : ConditionEvaluationResult.enabled("its ranks are threads");
  }
}
