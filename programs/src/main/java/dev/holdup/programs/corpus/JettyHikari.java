package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** Jetty's request threads drain a HikariCP pool, because one endpoint calls a remote service with a connection open. */
final class JettyHikari implements Workload {
    private final HikariDataSource dataSource = createDataSource();
    private final LoopbackServer server = new LoopbackServer(this::route);

    JettyHikari() throws Exception {}

    static HikariDataSource createDataSource() {
        HikariDataSource dataSource = new HikariDataSource();
        dataSource.setJdbcUrl("jdbc:h2:mem:orders");
        dataSource.setMaximumPoolSize(2);
        return dataSource;
    }

    @Override
    public void handleRequest(boolean isSlow) throws IOException {
        server.sendRequest(isSlow);
    }

    private void route(boolean isSlow) throws SQLException {
        if (isSlow) {
            chargeOrder();
        } else {
            countOrders();
        }
    }

    private void countOrders() throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            connection.isValid(1);
        }
    }

    private void chargeOrder() throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            sendPayment();
            connection.isValid(1);
        }
    }

    @SlowMethod
    private static void sendPayment() {
        sleepUninterruptibly(DELAY);
    }
}
