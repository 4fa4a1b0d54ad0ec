package dev.holdup.recorder.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.holdup.agent.launch.SearchPath;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of {@code posix_spawnp}, which gives the child the descriptors and signal state of an {@link Invocation}. */
final class PosixSpawn implements AutoCloseable {
    // These values are the same on Linux and macOS.
    private static final int SET_SIGNAL_DEFAULTS_AND_MASK = 0x04 | 0x08;
    private static final int O_RDONLY = 0;
    private static final int O_WRONLY = 1;
    private static final int ENOEXEC = 8;
    private static final int SIG_IGN = 1;

    /** SIGPIPE and SIGXFSZ. The JVM handles them even where its caller ignored them, and a handler is not inherited. */
    private static final List<Integer> JVM_HANDLED_SIGNALS = List.of(13, 25);

    /** Other threads may open files between the listing of descriptors and the spawn. */
    private static final int CONCURRENT_OPEN_MARGIN = 32;

    private final Arena arena = Arena.ofConfined();
    private final long fileActions = LibC.allocateStruct(arena, 0);
    private final long attributes = LibC.allocateStruct(arena, 0);
    private final Invocation invocation = Invocation.getCurrent();

    private PosixSpawn() {
        LibC.callChecked("posix_spawn_file_actions_init", fileActions);
        LibC.callChecked("posix_spawnattr_init", attributes);
    }

    /**
     * Returns the child's process id, once it executes the program.
     *
     * @param barrier a FIFO that the child opens for reading first, so that it waits until there is a writer
     */
    static int spawn(ProcessSpec command, @Nullable Path barrier) throws IOException {
        try (PosixSpawn spawn = new PosixSpawn()) {
            spawn.inheritSignalState();
            spawn.closeJvmDescriptors();
            if (command.redirection() != null) {
                spawn.redirectStreams(command.redirection());
            }
            if (barrier != null) {
                spawn.addBarrier(barrier);
            }
            return spawn.execute(command);
        } catch (IllegalArgumentException unencodable) {
            throw new IOException(unencodable.getMessage(), unencodable);
        }
    }

    private void inheritSignalState() {
        long notIgnored = LibC.allocateStruct(arena, ~invocation.ignoredSignalMask());
        long blocked = LibC.allocateStruct(arena, invocation.blockedSignalMask());
        LibC.callChecked("posix_spawnattr_setsigdefault", attributes, notIgnored);
        LibC.callChecked("posix_spawnattr_setsigmask", attributes, blocked);
        LibC.callChecked("posix_spawnattr_setflags", attributes, SET_SIGNAL_DEFAULTS_AND_MASK);
        for (int signal : JVM_HANDLED_SIGNALS) {
            if (invocation.ignoresSignal(signal)) {
                LibC.callChecked("sigaction", signal, LibC.allocateStruct(arena, SIG_IGN));
            }
        }
    }

    private void closeJvmDescriptors() {
        int maxDescriptor = Arrays.stream(Objects.requireNonNull(new File("/dev/fd").list()))
                .mapToInt(Integer::parseInt)
                .filter(descriptor -> !invocation.descriptors().contains(descriptor))
                .max()
                .orElse(0);
        long devNull = LibC.allocateString(arena, "/dev/null");
        for (int descriptor = 0; descriptor <= maxDescriptor + CONCURRENT_OPEN_MARGIN; descriptor++) {
            if (!invocation.descriptors().contains(descriptor)) {
                // macOS fails to close a descriptor that is not open. Both calls are refused above the descriptor
                // limit.
                LibC.call("posix_spawn_file_actions_addopen", fileActions, descriptor, devNull, O_RDONLY);
                LibC.call("posix_spawn_file_actions_addclose", fileActions, descriptor);
            }
        }
    }

    private void redirectStreams(ProcessSpec.Redirection redirection) throws IOException {
        Files.write(redirection.output(), new byte[0]);
        Files.write(redirection.error(), new byte[0]);
        addOpen(0, Path.of("/dev/null"), O_RDONLY);
        addOpen(1, redirection.output(), O_WRONLY);
        if (redirection.error().equals(redirection.output())) {
            LibC.callChecked("posix_spawn_file_actions_adddup2", fileActions, 1, 2);
        } else {
            addOpen(2, redirection.error(), O_WRONLY);
        }
    }

    private void addBarrier(Path fifo) {
        int unusedDescriptor = 3;
        while (invocation.descriptors().contains(unusedDescriptor)) {
            unusedDescriptor++;
        }
        addOpen(unusedDescriptor, fifo, O_RDONLY);
        LibC.callChecked("posix_spawn_file_actions_addclose", fileActions, unusedDescriptor);
    }

    private void addOpen(int descriptor, Path file, int flags) {
        long path = LibC.allocateString(arena, file.toString());
        LibC.callChecked("posix_spawn_file_actions_addopen", fileActions, descriptor, path, flags);
    }

    private int execute(ProcessSpec command) throws SpawnException {
        MemorySegment pid = arena.allocate(JAVA_INT);
        long environment = LibC.allocateStringArray(arena, formatEnvironment(command));
        int errno = callSpawn(pid, command.arguments(), environment);
        if (errno == ENOEXEC) {
            // A shell runs an executable file that has no #! line as a script.
            List<String> script = Stream.concat(
                            Stream.of("/bin/sh", "-c", "exec \"$0\" \"$@\""), command.arguments().stream())
                    .toList();
            errno = callSpawn(pid, script, environment);
        }
        if (errno != 0) {
            throw new SpawnException(command.arguments().getFirst(), errno);
        }
        return pid.get(JAVA_INT, 0);
    }

    private int callSpawn(MemorySegment pid, List<String> arguments, long environment) {
        long program = LibC.allocateString(arena, arguments.getFirst());
        long argv = LibC.allocateStringArray(arena, arguments);
        return LibC.call("posix_spawnp", pid.address(), program, fileActions, attributes, argv, environment);
    }

    private List<String> formatEnvironment(ProcessSpec command) {
        Map<String, String> environment = new LinkedHashMap<>(command.environment());
        // Bash and zsh set _ to the path of the program that they start.
        String program = command.arguments().getFirst();
        environment.replace(
                "_",
                invocation.launcherPath(),
                SearchPath.findProgram(program, environment).map(Path::toString).orElse(program));
        List<String> entries = new ArrayList<>();
        environment.forEach((name, value) -> entries.add(name + "=" + value));
        return entries;
    }

    @Override
    public void close() {
        LibC.call("posix_spawn_file_actions_destroy", fileActions);
        LibC.call("posix_spawnattr_destroy", attributes);
        arena.close();
    }
}
