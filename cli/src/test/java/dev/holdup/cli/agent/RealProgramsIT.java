package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.BankService;
import dev.holdup.programs.ContentionPatterns;
import dev.holdup.programs.IsolatedLauncher;
import dev.holdup.programs.LibraryWorkloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent changes no result, in other people's code, and beside other agents and class loaders. */
class RealProgramsIT {
    @TempDir
    Path directory;

    @Test
    void showsAServicesLocksAndItsWaitForAConnection() {
        String classPath = Prerequisites.serviceClassPath();
        RecordedRun run = RecordedRun.ofJava(directory, 17, "-cp", classPath, BankService.class.getName(), 4, 8, 2);

        assertThat(run.getNames("locks")).contains("OutputStreamAppender.streamWriteLock");
        assertThat(run.getNames("otherWaits")).contains("ConcurrentBag.handoffQueue");
    }

    @Test
    void indexesWithLucene() {
        String classPath = Prerequisites.classPathWith("lucene-core");
        RecordedRun run =
                RecordedRun.ofJava(directory, 21, "-cp", classPath, LibraryWorkloads.Indexing.class.getName());

        assertThat(run.out()).isEqualToIgnoringNewLines("80000 8000");
        assertThat(run.getNames("locks")).anyMatch(name -> name.startsWith("DocumentsWriter"));
    }

    @Test
    void cachesWithCaffeine() {
        String classPath = Prerequisites.classPathWith("caffeine");
        RecordedRun run = RecordedRun.ofJava(directory, 25, "-cp", classPath, LibraryWorkloads.Caching.class.getName());

        assertThat(run.out()).isEqualToIgnoringNewLines(Long.toString(400 * 3L * 4999 * 5000 / 2));
        assertThat(run.getNames("locks")).contains("BoundedLocalCache.evictionLock");
    }

    @Test
    void worksInAnIsolatedClassLoaderBesideJacoco() {
        String jacoco = "-javaagent:" + Prerequisites.library("org.jacoco.agent") + "=includes=dev.holdup.programs.*";
        List<Object> main = List.of("-cp", Prerequisites.programClassPath(), IsolatedLauncher.class.getName());
        RecordedRun run =
                RecordedRun.ofJava(directory, 17, jacoco, main, ContentionPatterns.class.getName(), "cas", "twoLocks");

        assertThat(run.getLock("ContentionPatterns.atomic").get("casFailures").asInt())
                .isEqualTo(ContentionPatterns.FAILURES);
        assertThat(run.getNames("locks"))
                .contains("ContentionPatterns.first")
                .doesNotContain("ContentionPatterns.started");
        assertThat(directory.resolve("jacoco.exec")).isNotEmptyFile();
    }

    @Test
    void worksOnTheModulePath() throws IOException {
        Path source = Holdup.ROOT.resolve("programs/src/main/java/dev/holdup/programs/ContentionPatterns.java");
        Path module =
                Files.writeString(directory.resolve("module-info.java"), "module shapes { requires java.management; }");
        Holdup.in(directory)
                .runProgram(
                        Prerequisites.jdk(17).resolve("bin/javac"),
                        "-d",
                        "out",
                        module,
                        source,
                        source.resolveSibling("TestThreads.java"))
                .succeeded();

        RecordedRun run = RecordedRun.ofJava(
                directory, 25, "-p", "out", "-m", "shapes/" + ContentionPatterns.class.getName(), "cas", "twoLocks");

        assertThat(run.getLock("Root.version").get("casFailures").asInt()).isEqualTo(ContentionPatterns.FAILURES);
        assertThat(run.getNames("locks")).contains("ContentionPatterns.first");
    }
}
