package dev.holdup.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.holdup.analyzer.model.Input;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data flows one way: program, recording, profile, breakdown or comparison, output. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/dev/holdup/programs/"))
            .importPackages("dev.holdup");

    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource({
        "probe, probe",
        "probe.event, probe.event",
        "probe.runtime, probe.event",
        "agent.bytecode, agent.bytecode",
        "agent.naming, probe agent.bytecode",
        "agent.sampler, probe agent.naming",
        "agent.hook, probe agent.naming agent.sampler",
        "agent.instrumentation, probe agent.bytecode agent.naming agent.hook",
        "samples, probe",
        "recorder, probe agent.launch agent.spool",
        "jfr, jfr",
        "agent.spool, probe jfr",
        "agent.launch, agent.spool",
        "analyzer.model, analyzer.model",
        "analyzer.options, analyzer.model",
        "analyzer.reader, jfr analyzer.model analyzer.options",
        "analyzer.reader.event, analyzer.model",
        "analyzer.collector, analyzer.model analyzer.options analyzer.reader.event",
        "analyzer.attribution.frames, analyzer.model",
        "analyzer.attribution, analyzer.model analyzer.options analyzer.reader analyzer.collector",
        "analyzer.load, analyzer.model analyzer.options analyzer.reader analyzer.collector analyzer.attribution"
                + " analyzer.compare",
        "analyzer.breakdown, analyzer.model",
        "analyzer.compare, analyzer.model analyzer.breakdown",
        "analyzer.report, analyzer.model analyzer.breakdown analyzer.compare",
        "flamegraphs, analyzer.model analyzer.breakdown analyzer.compare analyzer.report",
        "cli, analyzer.model analyzer.options analyzer.reader analyzer.load analyzer.breakdown analyzer.compare"
                + " analyzer.report flamegraphs recorder samples agent.spool"
    })
    void dependsOnlyOnAllowedPackages(String part, String allowed) {
        String[] packages = Stream.of((part + " " + allowed).split(" "))
                .map(name -> "dev.holdup." + name + "..")
                .toArray(String[]::new);
        DescribedPredicate<JavaClass> permitted = JavaClass.Predicates.resideInAnyPackage(packages)
                .or(JavaClass.Predicates.resideOutsideOfPackage("dev.holdup.."));

        classes()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .onlyDependOnClassesThat(permitted)
                .check(PRODUCT);
    }

    @Test
    void theProbeApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.holdup.probe..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.holdup.probe..", "java..", "jdk.jfr..", "org.jspecify.annotations")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCyclesAtAnyLevel() {
        for (String level : List.of("(*)..", "(*).(*)..", "(*).(*).(*)..", "(**)")) {
            slices().matching("dev.holdup." + level).should().beFreeOfCycles().check(PRODUCT);
        }
    }

    @Test
    void analysisDoesNoIoAndKnowsNoInputFormat() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.holdup.analyzer.breakdown", "dev.holdup.analyzer.compare")
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAnyPackage("java.io..", "java.nio.file..")
                        .or(JavaClass.Predicates.equivalentTo(Input.Format.class)))
                .check(PRODUCT);
    }

    @Test
    void eachStepOfAttributionUsesOnlyEarlierSteps() {
        List<String> steps = Stream.of("stack", "classify", "table", "join", "naming", "sample", "blame", "resource")
                .map(step -> "dev.holdup.analyzer.attribution." + step)
                .toList();
        for (int i = 1; i < steps.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(steps.subList(0, i).toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(steps.get(i))
                    .check(PRODUCT);
        }
    }

    @Test
    void attributionKnowsNoInputFormat() {
        noClasses()
                .that()
                .resideInAPackage("dev.holdup.analyzer.attribution..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.holdup.analyzer.reader.jfr", "dev.holdup.analyzer.reader.text..")
                .check(PRODUCT);
    }

    /** A text report starts faster without them. */
    @Test
    void onlyDataOutputsAndTheBenchManifestUseJsonAndCsvLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.holdup.analyzer.report.data", "dev.holdup.cli.bench")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("tools.jackson..", "org.apache.commons.csv..")
                .check(PRODUCT);
    }
}
