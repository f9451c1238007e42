package dev.cohort.mpi;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.foreign.Linker;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String API = "dev.cohort.mpi";

  /** From the bottom up. The API's own package is the top. */
  private static final List<String> LAYERS =
      List.of(
          "os",
          "data",
          "control",
          "transport",
          "heap",
          "engine",
          "dynamic",
          "plan",
          "collective",
          "window",
          "io",
          "diagnosis",
          "trace",
          "");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(API);

  private static int layer(JavaClass type) {
    String rest = type.getPackageName().substring(API.length());
    return LAYERS.indexOf(rest.isEmpty() ? "" : rest.split("\\.", -1)[1]);
  }

  @Test
  void eachLayerUsesOnlyThoseBelowItAndTheErrors() {
    assertThat(CLASSES).isNotEmpty();
    for (JavaClass type : CLASSES) {
      assertThat(layer(type)).as("the layer of " + type).isNotNegative();
      for (Dependency use : type.getDirectDependenciesFromSelf()) {
        JavaClass target = use.getTargetClass().getBaseComponentType();
        if (target.getPackageName().startsWith(API)
            && !belongToAnyOf(MpiException.class, ErrorClass.class).test(target)) {
          assertThat(layer(target)).as(use.getDescription()).isLessThanOrEqualTo(layer(type));
        }
      }
    }
  }

  @Test
  void plansKnowNothingOfHowTheyRun() {
    noClasses()
        .that()
        .resideInAPackage(API + ".plan")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..engine..", "..transport..", "..data..", "..control..", "..os..")
        .check(CLASSES);
  }

  @Test
  void onlyOnePackageCallsLibc() {
    noClasses()
        .that()
        .resideOutsideOfPackage(API + ".os")
        .should()
        .dependOnClassesThat(belongToAnyOf(Linker.class))
        .check(CLASSES);
  }

  @Test
  void theEngineKeepsNoStateInStaticFields() {
    noFields()
        .that()
        .areDeclaredInClassesThat()
        .resideInAnyPackage("..engine..", "..transport..", "..collective..")
        .and()
        .areStatic()
        .should()
        .notBeFinal()
        .check(CLASSES);
  }
}
