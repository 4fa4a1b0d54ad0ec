package dev.holdup.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackSamplerTest implements StackSampler.Profiler {
    @TempDir
    Path directory;

    private final List<String> commands = new ArrayList<>();
    private String unsupportedEngine = "none";
    private boolean isOtherCopyLoaded;
    private long nowNanos;

    @ParameterizedTest
    @CsvSource({"20, 10, 80", "129, 20, 80", "300, 40, 160", "2000, 160, 640", "100000, 640, 640"})
    void wallIntervalGrowsWithAgeAndThreadCount(int threadCount, long initialMillis, long steadyMillis)
            throws IOException {
        StackSampler sampler = startSampler(threadCount);
        assertThat(getLastStart()).contains("wall=" + initialMillis * 1_000_000 + ",");

        nowNanos += Duration.ofSeconds(11).toNanos();
        sampler.update(directory.resolve("first.jfr"));
        assertThat(getLastStart()).contains("wall=" + steadyMillis * 1_000_000 + ",");
    }

    @Test
    void intervalChangeAppendsToTheFileAndNewFileStartsOver() throws IOException {
        StackSampler sampler = startSampler(1);
        nowNanos += Duration.ofSeconds(11).toNanos();

        sampler.update(directory.resolve("first.jfr"));
        assertThat(getLastStart()).startsWith("resume,");
        sampler.update(directory.resolve("second.jfr"));
        assertThat(getLastStart()).startsWith("start,").endsWith("second.jfr");
    }

    @Test
    void usesTheProcessTimerWithoutThreadTimers() throws IOException {
        unsupportedEngine = "ctimer";
        startSampler(1);

        assertThat(getLastStart()).contains("event=itimer");
    }

    @Test
    void neverRestartsOnceTheProgramHasItsOwnCopy() throws IOException {
        StackSampler sampler = startSampler(1);
        isOtherCopyLoaded = true;
        nowNanos += Duration.ofSeconds(11).toNanos();
        commands.clear();

        assertThat(sampler.update(directory.resolve("first.jfr"))).isTrue();
        assertThat(sampler.update(directory.resolve("second.jfr"))).isFalse();
        assertThat(commands).containsExactly("dump,jfr", "stop,jfr");
        assertThat(new JvmDirectory(directory).readNotices())
                .extracting(Notice::code)
                .containsExactly("other-profiler");
    }

    private StackSampler startSampler(int threadCount) throws IOException {
        StackSampler sampler = new StackSampler(this, new JvmDirectory(directory), () -> nowNanos, () -> threadCount);
        sampler.update(directory.resolve("first.jfr"));
        Files.write(directory.resolve("first.jfr"), new byte[1]);
        return sampler;
    }

    private String getLastStart() {
        return commands.stream()
                .filter(command -> command.contains("event="))
                .reduce((first, second) -> second)
                .orElseThrow();
    }

    @Override
    public void execute(String command) {
        if (command.contains("event=" + unsupportedEngine)) {
            throw new IllegalStateException("unsupported engine");
        }
        commands.add(command);
    }

    @Override
    public String getVersion() {
        return "1";
    }

    @Override
    public boolean isOtherCopyLoaded() {
        return isOtherCopyLoaded;
    }
}
