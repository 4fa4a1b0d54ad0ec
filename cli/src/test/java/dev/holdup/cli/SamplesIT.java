package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Each sample's recording shows the contention that it models. The tests compare spins per operation with wide
 * margins, because durations depend on the machine's load.
 */
class SamplesIT {
    @TempDir
    Path directory;

    @Test
    void listsEverySampleWithItsUnpatchedVariantFirst() {
        JsonNode samples = Holdup.in(directory)
                .run("samples", "--format", "json")
                .succeeded()
                .json();

        assertThat(streamElements(samples)
                        .map(sample -> sample.get("name").asString() + " "
                                + sample.at("/variants/0").asString()))
                .containsExactly(
                        "sinval spinlock",
                        "wal-insert release",
                        "snapshot spinlock",
                        "buffer-mapping unpadded",
                        "buffer-pin spinlock",
                        "clock-sweep spinlock",
                        "spin-delay default",
                        "ssi spinlock");
        assertThat(Holdup.in(directory).run("samples").succeeded().out())
                .contains("variants: spinlock, optimistic, atomic", "--set insert-locks=8");
    }

    @Test
    void rejectsAnUnknownVariantAndListsValidOnes() {
        assertThat(Holdup.in(directory)
                        .run("record", "--sample", "sinval", "--variant", "fast")
                        .refusal())
                .contains("spinlock, optimistic, atomic");
    }

    @Test
    void optimisticReadsRemoveTheReadersSpinningInSinval() {
        Report spinlock = recordSample("sinval", "spinlock");
        Report optimistic = recordSample("sinval", "optimistic");

        assertThat(spinlock.getLock("msgnumLock").at("/sites/0/method").asString())
                .endsWith("Sinval.readQueue");
        assertThat(optimistic.json().get("locks").findValuesAsString("name"))
                .as("no wait is counted again as a loop of the caller")
                .noneMatch(name -> name.contains("Sinval"));
        assertThat(optimistic.getSpinsPerOperation("msgnumLock", "acquire"))
                .isLessThan(spinlock.getSpinsPerOperation("msgnumLock", "acquire") / 3);
    }

    @Test
    void waitFreeReadersRemoveTheSpinningFromAcquireAndReleaseInSnapshot() {
        Report spinlock = recordSample("snapshot", "spinlock", "--set", "exclusive-rate=0");
        Report waitFree = recordSample("snapshot", "wait-free", "--set", "exclusive-rate=0");

        for (String phase : List.of("acquire", "release")) {
            assertThat(spinlock.getSpinsPerOperation("ProcArrayLock", phase)).isPositive();
            assertThat(waitFree.getSpinsPerOperation("ProcArrayLock", phase)).isZero();
        }
        assertThat(waitFree.getLock("ProcArrayLock").get("sharedAcquires").asLong())
                .isPositive();
    }

    @Test
    void fetchAddRemovesTheSpinningFromTheClockHand() {
        Report spinlock = recordSample("clock-sweep", "spinlock");
        Report fetchAdd = recordSample("clock-sweep", "fetch-add");

        assertThat(spinlock.getSpinsPerOperation("ClockHand", "acquire")).isPositive();
        assertThat(fetchAdd.getSpinsPerOperation("ClockHand", "acquire")).isZero();
        assertThat(fetchAdd.getLock("ClockHand").get("sharedAcquires").asLong()).isPositive();
    }

    @Test
    void sharedOnlyLockOfSsiSpinsButNeverParks() {
        Report ssi = recordSample("ssi", "spinlock");

        JsonNode sharedOnly = ssi.getLock("SerializablePredicateListLock");
        assertThat(sharedOnly.get("spins").asLong()).isPositive();
        assertThat(sharedOnly.get("parks").asString()).isEqualTo("0");
        assertThat(sharedOnly.get("exclusiveAcquires").asString()).isEqualTo("0");
        JsonNode exclusiveOnly = ssi.getLock("SerializableFinishedListLock");
        assertThat(exclusiveOnly.get("parks").asLong()).isPositive();
        assertThat(exclusiveOnly.at("/holders").findValuesAsString("method"))
                .anyMatch(site -> site.endsWith("cleanUp"));
        assertThat(ssi.getLock("PredicateLockManager").get("instances").asInt()).isEqualTo(16);
    }

    private Report recordSample(String sample, String variant, String... options) {
        String file = variant + ".jfr";
        Holdup.in(directory)
                .run(
                        "record",
                        "-o",
                        file,
                        "--sample",
                        sample,
                        "--variant",
                        variant,
                        "--duration",
                        "1s",
                        List.of(options))
                .succeeded();
        return new Report(Holdup.in(directory)
                .run("report", file, "--all", "--format", "json")
                .succeeded()
                .json());
    }

    private static Stream<JsonNode> streamElements(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }

    private record Report(JsonNode json) {
        JsonNode getLock(String name) {
            return streamElements(json.get("locks"))
                    .filter(lock -> lock.get("name").asString().equals(name))
                    .findAny()
                    .orElseThrow(
                            () -> new AssertionError("No lock " + name + " among " + json.findValuesAsString("name")));
        }

        double getSpinsPerOperation(String lock, String phase) {
            assertThat(json.get("operations").asLong()).isPositive();
            return streamElements(getLock(lock).get("sites"))
                            .filter(site -> site.get("phase").asString().equals(phase))
                            .mapToDouble(site -> site.get("spins").asDouble())
                            .sum()
                    / json.get("operations").asDouble();
        }
    }
}
