package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.sql.Connection;
import java.sql.SQLException;
import org.h2.jdbcx.JdbcConnectionPool;

/** H2's own connection pool, whose waiters poll with sleeps. */
final class H2Pool implements Workload {
    private final JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:reports", "", "");

    H2Pool() {
        pool.setMaxConnections(2);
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
