package dev.holdup.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL of a test's own, which listens only on a Unix socket in the test's directory. */
final class PostgresServer implements AutoCloseable {
    private static final Path DEBIAN = Path.of("/usr/lib/postgresql");

    private final Path home;
    private final Path programs;
    private final List<String> asOwner;

    PostgresServer(Path directory) throws IOException {
        programs = programs();
        home = Files.createDirectory(directory.resolve("pg"));
        // PostgreSQL refuses to run as root.
        boolean root = System.getProperty("user.name").equals("root");
        asOwner = root ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of();
        if (root) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
            Files.setOwner(
                    home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        run("initdb", "--no-sync", "--no-locale", "-A", "trust", "-U", "holdup");
        String options = "-h '' -k '" + home + "' -c fsync=off -c max_wal_size=128MB";
        run("pg_ctl", "-w", "-l", "server.log", "-o", options, "start");
    }

    private static Path programs() throws IOException {
        try (Stream<Path> versions = Files.isDirectory(DEBIAN) ? Files.list(DEBIAN) : Stream.of()) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.exists(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder())
                    .orElseGet(() -> Prerequisites.tool("initdb").getParent());
        }
    }

    long pid() throws IOException {
        return Long.parseLong(
                Files.readAllLines(home.resolve("data/postmaster.pid")).get(0));
    }

    /** Runs one of PostgreSQL's programs against this server, and returns its output. */
    String run(String program, Object... arguments) {
        return Holdup.in(home)
                .env("PGDATA", home.resolve("data"))
                .env("PGHOST", home)
                .env("PGPORT", 5432)
                .env("PGUSER", "holdup")
                .env("PGDATABASE", "postgres")
                .runProgram(asOwner, programs.resolve(program), List.of(arguments))
                .succeeded()
                .out();
    }

    @Override
    public void close() {
        run("pg_ctl", "-w", "-m", "immediate", "stop");
    }
}
