package dev.holdup.programs;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A small service on H2, HikariCP and Logback. Prints its {@link Throughput}.
 * Usage: {@code BankService seconds threads poolSize}.
 */
public final class BankService {
    static final LongAdder DEPOSITS = new LongAdder();

    public static void main(String[] args) throws Exception {
        int seconds = Integer.parseInt(args[0]), threads = Integer.parseInt(args[1]);
        Logger log = createLogger();
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:h2:mem:bank;LOCK_TIMEOUT=10000");
        config.setMaximumPoolSize(Integer.parseInt(args[2]));
        try (HikariDataSource pool = new HikariDataSource(config)) {
            try (Connection connection = pool.getConnection()) {
                connection
                        .createStatement()
                        .execute(
                                "create table account(id int primary key, balance bigint) as select x, 0 from system_range(0, 999)");
            }
            Throughput.runWorkers(seconds, threads, () -> handleRequest(pool, log));
            verifyBalances(pool);
        }
    }

    static void verifyBalances(HikariDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection();
                ResultSet result = connection.createStatement().executeQuery("select sum(balance) from account")) {
            if (!result.next() || result.getLong(1) != DEPOSITS.sum()) {
                throw new IllegalStateException("The balances do not add up to the deposits.");
            }
        }
    }

    static void handleRequest(HikariDataSource pool, Logger log) {
        int id = ThreadLocalRandom.current().nextInt(1000);
        try (Connection connection = pool.getConnection()) {
            if (id % 4 == 0) {
                try (PreparedStatement statement =
                        connection.prepareStatement("update account set balance = balance + 1 where id = ?")) {
                    statement.setInt(1, id);
                    DEPOSITS.add(statement.executeUpdate());
                }
            } else {
                try (PreparedStatement statement =
                        connection.prepareStatement("select balance from account where id = ?")) {
                    statement.setInt(1, id);
                    try (ResultSet result = statement.executeQuery()) {
                        result.next();
                    }
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        log.info("served {}", id);
    }

    static Logger createLogger() throws Exception {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        ch.qos.logback.classic.Logger root = context.getLogger("ROOT");
        root.detachAndStopAllAppenders();
        root.setLevel(ch.qos.logback.classic.Level.INFO);
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern("%d %thread %msg%n");
        encoder.start();
        OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
        appender.setContext(context);
        appender.setEncoder(encoder);
        appender.setOutputStream(OutputStream.nullOutputStream());
        appender.start();
        root.addAppender(appender);
        return root;
    }
}
