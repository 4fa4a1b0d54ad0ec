package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.MatchAlwaysTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** A Spring proxy takes the connection before the application's method starts, and returns it afterwards. */
final class SpringTransactions implements Workload {
    private final Orders orders;

    /** The transactional service. */
    public static class Orders {
        private final JdbcTemplate jdbc;

        Orders(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        public void count() {
            jdbc.execute("SELECT 1");
        }

        public void charge() {
            jdbc.execute("SELECT 2");
            sendPayment();
        }
    }

    SpringTransactions() {
        HikariDataSource dataSource = JettyHikari.createDataSource();
        TransactionManager transactions = new DataSourceTransactionManager(dataSource);
        ProxyFactory factory = new ProxyFactory(new Orders(new JdbcTemplate(dataSource)));
        factory.addAdvice(new TransactionInterceptor(transactions, new MatchAlwaysTransactionAttributeSource()));
        orders = (Orders) factory.getProxy();
    }

    @Override
    public void handleRequest(boolean isSlow) {
        if (isSlow) {
            orders.charge();
        } else {
            orders.count();
        }
    }

    @SlowMethod
    private static void sendPayment() {
        sleepUninterruptibly(DELAY);
    }
}
