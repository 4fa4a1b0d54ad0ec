package dev.holdup.cli.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A command under Holdup gets what it gets from a shell. Scripts carry the bytes, which {@code ProcessBuilder} cannot. */
@EnabledOnOs(OS.LINUX)
class ShellEquivalenceIT {
    private static final List<String> FRAGMENTS = List.of(
            "結果", "é", "😀", "\uFFFD", " ", "\n", "*", "?", "'", "\"", "\\", "$HOME", "=", "@file", "-o", "--", "%s");

    @TempDir
    Path directory;

    /** Runs a script in which {@code $holdup} is the launcher, and {@code $java} a JVM. */
    private Result runScript(String script) throws IOException {
        Files.writeString(directory.resolve("script"), script, ISO_8859_1);
        return Holdup.in(directory)
                .env("holdup", Holdup.LAUNCHER)
                .env("java", Prerequisites.java(17))
                .runProgram(Prerequisites.tool("bash"), "script");
    }

    private String readBytes(String file) throws IOException {
        return Files.readString(directory.resolve(file), ISO_8859_1);
    }

    /** A quoted shell word, one character for each byte: text, shell syntax and bytes that are not UTF-8. */
    private static String generateWord(Random random) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int count = random.nextInt(6); count > 0; count--) {
            if (random.nextBoolean()) {
                bytes.write(random.nextInt(1, 256));
            } else {
                bytes.writeBytes(FRAGMENTS.get(random.nextInt(FRAGMENTS.size())).getBytes(UTF_8));
            }
        }
        return "'" + bytes.toString(ISO_8859_1).replace("'", "'\\''") + "'";
    }

    private static String toScriptBytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    @ParameterizedTest
    @CsvSource({"1, LC_ALL=C", "2, LANG=C.UTF-8", "3, LANG=xx_XX.ISO-8859-1", "4, LC_CTYPE=POSIX"})
    @Execution(CONCURRENT)
    void passesArgumentBytesAndEnvironmentUnchanged(long seed, String locale) throws IOException {
        Random random = new Random(seed);
        StringBuilder environment =
                new StringBuilder("env -i PATH=\"$PATH\" JAVA_HOME=" + System.getProperty("java.home"));
        // The shell's own variables, Holdup's, a name that no shell accepts, and a value that needs several state
        // chunks.
        for (String name : List.of("IFS", "PWD", "OLDPWD", "SHLVL", "holdup_home", "holdup_state_9", "server.port")) {
            environment.append(' ').append(name).append('=').append(generateWord(random));
        }
        environment.append(" _JAVA_OPTIONS=-Xbad JDK_JAVA_OPTIONS=-Xbad LARGE=").append("x".repeat(120_000));
        StringBuilder command = new StringBuilder("sh -c 'cat /proc/$$/cmdline /proc/$$/environ'");
        for (int i = 0; i < 100; i++) {
            environment
                    .append(" V")
                    .append(i)
                    .append(generateWord(random).replace("=", ""))
                    .append('=');
            environment.append(generateWord(random));
            command.append(' ').append(generateWord(random));
        }

        runScript("%1$s %2$s %3$s >expected\n%1$s %2$s \"$holdup\" record -- %3$s >actual"
                .formatted(environment, locale, command));

        assertThat(readBytes("expected")).contains("server.port=");
        assertThat(readBytes("actual").replaceFirst("JAVA_TOOL_OPTIONS='-javaagent:[^\0]*\0$", ""))
                .isEqualTo(readBytes("expected"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--native"})
    @Execution(CONCURRENT)
    void passesDescriptorsSignalStateLimitsAndDirectoryUnchanged(String option) throws IOException {
        if (!option.isEmpty()) {
            Prerequisites.requirePerf();
        }
        runScript("""
                cat >probe <<'END'
                ls /proc/self/fd/; grep -E 'Sig(Blk|Ign)|Umask' /proc/self/status; ulimit -Sn; pwd; cat <&3; cat /dev/fd/42
                END
                chmod +x probe; umask 027; ulimit -Sn 300; trap '' HUP QUIT PIPE
                ./probe 3<<<three 42< <(echo pipe) <&- >expected
                "$holdup" record %s -- ./probe 3<<<three 42< <(echo pipe) <&- >actual
                """.formatted(option));

        assertThat(readBytes("actual")).contains("three\npipe\n").isEqualTo(readBytes("expected"));
    }

    @Test
    @Execution(CONCURRENT)
    void exitsAsTheCommandDoes() throws IOException {
        Result result = runScript("""
                touch not-executable
                for command in no-such-program ./not-executable; do "$holdup" record -- $command; echo $?; done
                "$holdup" record -- sh -c 'exit 143'; echo $?
                perl -e 'system(@ARGV); print "signal ", $? & 127' "$holdup" record -- sh -c 'kill $$'
                """);

        assertThat(result.out().lines()).containsExactly("127", "126", "143", "signal 15");
        assertThat(result.err()).contains("'no-such-program': command not found", "permission denied");
    }

    @Test
    @Execution(CONCURRENT)
    void deliversEachSignalOnceAndLetsTheCommandContinue() throws IOException {
        List<String> signals = List.of("INT", "TERM", "HUP", "QUIT", "USR1", "USR2");
        // Perl counts each delivery, where a shell would merge two. It also undoes a SIGINT that the tests' caller
        // ignores.
        String counter =
                "$| = 1; $SIG{$_} = sub { print \"$_[0]\\n\" } for @ARGV; print \"ready\\n\"; sleep 1 until -e 'end'";
        String inNewGroup = "setpgrp; $SIG{$_} = 'DEFAULT' for qw(INT QUIT HUP); exec @ARGV";
        try (Running running = Holdup.in(directory)
                .startProgram(
                        "perl", "-e", inNewGroup, Holdup.LAUNCHER, "record", "--", "perl", "-e", counter, signals)) {
            StringBuilder expected = new StringBuilder("ready\n");
            waitForOutput(running, expected);
            for (String signal : signals) {
                List<ProcessHandle> children = running.process().children().toList();
                sendSignal(signal, -running.process().pid());
                waitForOutput(running, expected.append(signal).append('\n'));
                // Holdup replaces its idle shell once it has handled a signal to the group.
                waitUntil(() -> running.process().children().anyMatch(child -> !children.contains(child)));
                sendSignal(signal, running.process().pid());
                waitForOutput(running, expected.append(signal).append('\n'));
            }
            Files.createFile(directory.resolve("end"));

            assertThat(running.await().out()).isEqualTo(expected.toString());
        }
    }

    private void sendSignal(String signal, long target) {
        Holdup.in(directory)
                .runProgram("sh", "-c", "kill -" + signal + " " + target)
                .succeeded();
    }

    private static void waitForOutput(Running running, CharSequence expected) {
        waitUntil(() -> Files.size(running.out()) >= expected.length());
    }

    private static void waitUntil(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    @Test
    @Execution(CONCURRENT)
    void benchRunsCommandsUnchangedInTheCLocaleAlsoAfterResume() throws IOException {
        Result result = runScript(toScriptBytes("""
                export LC_ALL=C; umask 022; invalid=$(printf 'a\\377')
                mkdir source ab 結果 "$invalid"
                "$holdup" bench --runs 1 --base 'PASSWORD=secret $java -version' --patched '$java -version' \\
                    --cleanup "rm -rf 結果 $invalid" -o 出力 >/dev/null
                ls -d */; mkdir "$invalid"
                "$holdup" bench --resume --runs 2 -o 出力 >/dev/null
                ls -d */; grep -rl secret 出力 | xargs stat -c '%a %n'
                """));

        assertThat(result.succeeded().out().lines())
                .containsExactly("ab/", "source/", "出力/", "ab/", "source/", "出力/", "600 出力/bench.json");
    }

    @Test
    @Execution(CONCURRENT)
    void acceptsPathsOutsideAsciiAndKeepsTheModeOfReplacedOutputs() throws IOException {
        Result result = runScript(toScriptBytes("""
                set -e; export LC_ALL=C; umask 022
                mkdir -p 作業/一時 作業/bin; cd 作業; export TMPDIR=$PWD/一時
                cp "$holdup" bin; cp -R "${holdup%/*/*}/cli/target/lib" .
                install -m 600 /dev/null 記録.jfr; install -m 640 /dev/null 図.html
                bin/holdup record -q -o 記録.jfr -- "$java" -version 2>/dev/null
                bin/holdup flame 記録.jfr -o 図.html
                bin/holdup report 記録.jfr >/dev/null
                stat -c '%a %F' 記録.jfr 図.html
                """));

        assertThat(result.succeeded().out().lines()).containsExactly("600 regular file", "640 regular file");
    }
}
