package dev.holdup.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFileTest {
    @TempDir
    Path directory;

    @Test
    void aFailedWriteLeavesTheOldFileAndNoDraft() throws IOException {
        Path file = Files.writeString(directory.resolve("out.txt"), "old");

        assertThatThrownBy(() -> OutputFile.write(file, out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("No space left on device");
                }))
                .hasMessage("Cannot write " + file + ": No space left on device.");
        assertThat(file).hasContent("old");
        assertThat(directory.toFile().list()).containsExactly("out.txt");
    }

    @Test
    void replacingKeepsALinkAndThePermissions() throws IOException {
        Path file = Files.writeString(directory.resolve("out.txt"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), file);

        OutputFile.write(link, OutputFile.inUtf8(out -> out.write("new")));

        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void anInputIsRefusedUnderAnyNameEvenWithForce() throws IOException {
        Path input = Files.writeString(directory.resolve("a.folded"), "main 1\n");
        Path link = Files.createSymbolicLink(directory.resolve("link"), input);

        assertThatThrownBy(() -> OutputFile.check(link, List.of(input.toString()), true))
                .hasMessageContaining("is an input");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FLR\0\0\2",
                "PERFILE2",
                "postgres 1 2.0: cycles:\n\t  55d0 s_lock+0x1f (/usr/bin/postgres)\n",
                "PID 1 lwlock main 4: shacq 3 exacq 4 blk 1\n",
                "tps = 5152.1 (without initial connection time)\n"
            })
    void aRecordingIsReplacedOnlyWithForce(String content) throws IOException {
        Path file = Files.writeString(directory.resolve("run.txt"), content);

        assertThatThrownBy(() -> OutputFile.check(file, List.of(), false)).hasMessageContaining("--force");
        OutputFile.check(file, List.of(), true);
    }
}
