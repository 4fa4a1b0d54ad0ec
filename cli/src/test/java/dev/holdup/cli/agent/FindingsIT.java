package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.programs.corpus.Corpus;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsIT {
    /** One workload for each source of evidence: unparks, polling loops and notifications. */
    @ParameterizedTest
    @ValueSource(strings = {"CommonsPool", "DisruptorRing", "NettyEventLoop"})
    void firstFindingNamesSlowMethod(String workload, @TempDir Path directory) throws ClassNotFoundException {
        CorpusRun run = CorpusRun.record(
                directory, Class.forName(Corpus.class.getPackageName() + '.' + workload), "planted", 2);
        assertThat(run.getBlamedMethod()).as("%s", run.findings()).isEqualTo(run.getSlowMethod());
    }
}
