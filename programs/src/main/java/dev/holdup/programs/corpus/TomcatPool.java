package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.tomcat.jdbc.pool.DataSource;

/** Tomcat's connection pool, in which each waiter has a latch of its own. */
final class TomcatPool implements Workload {
    private final DataSource pool = new DataSource();

    TomcatPool() {
        pool.setDriverClassName("org.h2.Driver");
        pool.setUrl("jdbc:h2:mem:reports");
        pool.setInitialSize(2);
        pool.setMinIdle(2);
        pool.setMaxIdle(2);
        pool.setMaxActive(2);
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
