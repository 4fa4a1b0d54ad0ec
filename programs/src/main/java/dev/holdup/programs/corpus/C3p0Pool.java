package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import java.sql.Connection;
import java.sql.SQLException;

/** c3p0's connection pool, which waits on a monitor and checks connections in on threads of its own. */
final class C3p0Pool implements Workload {
    private final ComboPooledDataSource pool = new ComboPooledDataSource();

    C3p0Pool() {
        pool.setJdbcUrl("jdbc:h2:mem:reports");
        pool.setInitialPoolSize(2);
        pool.setMinPoolSize(2);
        pool.setMaxPoolSize(2);
    }

    @Override
    public void handleRequest(boolean isSlow) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.isValid(1);
            if (isSlow) {
                exportReport();
            }
        }
    }

    @SlowMethod
    private static void exportReport() {
        sleepUninterruptibly(DELAY);
    }
}
