package dev.holdup.programs.corpus;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Runs one workload: {@code Corpus CLASS planted|clean|idle SECONDS}. */
public final class Corpus {
    public static final List<Class<? extends Workload>> WORKLOADS = List.of(
            JettyHikari.class,
            JettyMonitor.class,
            SpringTransactions.class,
            H2Pool.class,
            CommonsPool.class,
            HttpClientPool.class,
            NettyEventLoop.class,
            Log4jAsync.class,
            LogbackAsync.class,
            DisruptorRing.class,
            GuavaCache.class,
            GuavaExecutor.class,
            CaffeineCache.class,
            C3p0Pool.class,
            TomcatPool.class,
            Resilience4jBulkhead.class,
            ReactorScheduler.class,
            Cache2kLoader.class);

    private static final int CLIENT_COUNT = 8;
    private static final int REQUESTS_PER_SLOW_REQUEST = 4;
    private static final int THINK_TIME_MILLIS = 20;

    private Corpus() {}

    public static void main(String[] args) throws Exception {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.WARN);
        Workload workload = Class.forName(args[0])
                .asSubclass(Workload.class)
                .getDeclaredConstructor()
                .newInstance();
        // Loads the library's classes, which would otherwise be the clients' longest wait.
        workload.handleRequest(false);
        boolean isPlanted = args[1].equals("planted");
        for (int i = 0; i < CLIENT_COUNT && !args[1].equals("idle"); i++) {
            int firstIndex = i;
            new Thread(() -> runClient(workload, isPlanted, firstIndex), "client-" + i).start();
        }
        TimeUnit.SECONDS.sleep(Long.parseLong(args[2]));
        System.exit(0);
    }

    private static void runClient(Workload workload, boolean isPlanted, int firstIndex) {
        try {
            for (int index = firstIndex; ; index++) {
                workload.handleRequest(isPlanted && index % REQUESTS_PER_SLOW_REQUEST == 0);
                Thread.sleep(THINK_TIME_MILLIS);
            }
        } catch (Exception e) {
            e.printStackTrace();
            System.exit(1);
        }
    }
}
