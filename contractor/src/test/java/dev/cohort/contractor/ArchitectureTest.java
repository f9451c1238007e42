package dev.cohort.contractor;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String API = "dev.cohort.contractor";

  /** The API's own package is left out, since all the others use its records and its error. */
  @Test
  void thePackagesAreLayers() {
    slices()
        .matching(API + ".(*)..")
        .should()
        .beFreeOfCycles()
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages(API));
  }
}
