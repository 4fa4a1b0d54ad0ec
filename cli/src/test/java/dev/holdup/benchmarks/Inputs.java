package dev.holdup.benchmarks;

import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.BankService;
import dev.holdup.programs.ManyParks;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.ZipFile;

/** Large inputs, made on first use and kept in target/bench. Recordings are real ones, repeated end to end in time. */
final class Inputs {
    static final long MB = 1_000_000;
    static final long GB = 1_000 * MB;

    private static final int CHUNK_SIZE_AT = 8;
    private static final int CHUNK_START_AT = 32;
    private static final int CHUNK_DURATION_AT = 40;

    private Inputs() {}

    private interface Maker {
        void write(Path file) throws IOException;
    }

    private static Path cached(String name, Maker maker) {
        Path file = Command.DIRECTORY.resolve(name);
        try {
            if (!Files.exists(file)) {
                Path draft = Files.createDirectories(Command.DIRECTORY).resolve("draft-" + name);
                maker.write(draft);
                Files.move(draft, file);
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path parks(long events, int stacks, String chunkSize) {
        String options = "-XX:FlightRecorderOptions:memorysize=200m,maxchunksize=" + chunkSize;
        return cached(
                "parks-" + events + '-' + stacks + ".jfr",
                file -> Command.of(Command.JAVA, options, Command.program(ManyParks.class, file, events, stacks))
                        .output());
    }

    static Path cpuSamples() {
        return cached("cpu.jfr", file -> {
            String agent = asyncProfiler("event=cpu,interval=100us,file=" + file);
            Command.of(Command.JAVA, agent, Command.program(BankService.class, 20, 8, 4))
                    .output();
        });
    }

    static Path own() {
        return cached(
                "own.jfr",
                file -> Command.recorded(file.toString(), Command.program(BankService.class, 30, 8, 4))
                        .output());
    }

    /** The flag that starts async-profiler by itself. */
    static String asyncProfiler(String options) {
        String platform = System.getProperty("os.arch").equals("amd64") ? "linux-x64" : "linux-arm64";
        Path library = cached("libasyncProfiler.so", file -> {
            try (ZipFile jar = new ZipFile(Prerequisites.library("async-profiler"))) {
                InputStream bundled = jar.getInputStream(jar.getEntry(platform + "/libasyncProfiler.so"));
                Files.copy(bundled, file, StandardCopyOption.REPLACE_EXISTING);
            }
        });
        return "-agentpath:" + library + "=start,quiet," + options;
    }

    static Path repeated(Path recording, long size) {
        return cached(size / MB + "mb-" + recording.getFileName(), file -> {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(recording));
            List<Integer> chunks = new ArrayList<>();
            long first = Long.MAX_VALUE;
            long last = 0;
            for (int at = 0; at < bytes.limit(); at += (int) bytes.getLong(at + CHUNK_SIZE_AT)) {
                chunks.add(at);
                first = Math.min(first, bytes.getLong(at + CHUNK_START_AT));
                last = Math.max(last, bytes.getLong(at + CHUNK_START_AT) + bytes.getLong(at + CHUNK_DURATION_AT));
            }
            try (OutputStream out = Files.newOutputStream(file)) {
                for (long written = 0; written < size; written += bytes.limit()) {
                    out.write(bytes.array());
                    for (int at : chunks) {
                        bytes.putLong(at + CHUNK_START_AT, bytes.getLong(at + CHUNK_START_AT) + last - first);
                    }
                }
            }
        });
    }

    /** Samples of 20 frames from 2,000 functions, as {@code perf script} prints them or collapsed. */
    static Path text(boolean perf) {
        return cached(perf ? "perf.txt" : "stacks.folded", file -> {
            SplittableRandom random = new SplittableRandom(1);
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
                for (long written = 0, sample = 0; written < GB; sample++) {
                    byte[] bytes = sample(perf, sample, (int) (50_000 * Math.pow(random.nextDouble(), 4)));
                    out.write(bytes);
                    written += bytes.length;
                }
            }
        });
    }

    private static byte[] sample(boolean perf, long index, int stack) {
        SplittableRandom frames = new SplittableRandom(stack);
        StringBuilder text = new StringBuilder("postgres");
        if (perf) {
            text.append(' ')
                    .append(4000 + index % 16)
                    .append(' ')
                    .append(100 + index / 1000)
                    .append('.');
            text.append(100_000 + index % 1000 * 800).append(": 1001001 cpu-clock:\n");
        }
        for (int depth = 0; depth < 20; depth++) {
            int function = frames.nextInt(2000);
            String name = stack % 7 == 0 && depth == (perf ? 0 : 19) ? "s_lock" : "ExecutorFunction" + function;
            if (perf) {
                text.append("\t    55d0c")
                        .append(Integer.toHexString(0x1000000 + 64 * function))
                        .append(' ');
                text.append(name).append("+0x2f (/usr/lib/postgresql/15/bin/postgres)\n");
            } else {
                text.append(';').append(name);
            }
        }
        return text.append(perf ? "\n" : " 3\n").toString().getBytes(StandardCharsets.US_ASCII);
    }
}
