package dev.holdup.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.Ending;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Attaching to a JVM that does not reply ends with an error. */
@EnabledOnOs(OS.LINUX)
class AttachTimeoutIT {
    @TempDir
    Path directory;

    private Running startJvm() {
        Running jvm = Holdup.in(directory)
                .startProgram(
                        Prerequisites.java(17),
                        "-cp",
                        Prerequisites.programClassPath(),
                        Ending.class.getName(),
                        "never",
                        0);
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.size(jvm.out()) > 0);
        return jvm;
    }

    @Test
    @Execution(CONCURRENT)
    void refusesAStoppedJvm() throws IOException {
        try (Running jvm = startJvm()) {
            long pid = jvm.process().pid();
            Holdup.in(directory).runProgram("sh", "-c", "kill -STOP " + pid).succeeded();

            assertThat(Holdup.in(directory).run("record", "--pid", pid).refusal())
                    .contains("is stopped");
        }
    }

    @ParameterizedTest
    @CsvSource({"false, did not reply within 20 s", "true, interrupted"})
    @Execution(CONCURRENT)
    void stopsWaitingAtTheTimeoutOrAtSigterm(boolean sendsSigterm, String expectedMessage) throws IOException {
        try (Running jvm = startJvm();
                ServerSocketChannel silentListener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            Path socket = Path.of("/tmp/.java_pid" + jvm.process().pid());
            silentListener.bind(UnixDomainSocketAddress.of(socket));
            try (Running holdup = startAttach(socket, jvm)) {
                if (sendsSigterm) {
                    try (SocketChannel _ = silentListener.accept()) {
                        holdup.process().toHandle().destroy();
                        holdup.process().onExit().join();
                    }
                }

                assertThat(holdup.await().refusal()).contains(expectedMessage);
            } finally {
                Files.delete(socket);
            }
        }
    }

    private Running startAttach(Path socket, Running jvm) throws IOException {
        Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-------"));
        return Holdup.in(directory).start("record", "--pid", jvm.process().pid());
    }
}
