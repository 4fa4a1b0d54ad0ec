package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.async.AsyncLoggerContext;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.NullConfiguration;
import org.apache.logging.log4j.core.config.Property;

/** A slow appender fills the ring buffer of Log4j's asynchronous logger. */
final class Log4jAsync implements Workload {
    private final AsyncLoggerContext context;

    private static final class AuditAppender extends AbstractAppender {
        AuditAppender() {
            super("audit", null, null, true, Property.EMPTY_ARRAY);
        }

        @Override
        public void append(LogEvent event) {
            if (event.getLevel().equals(Level.ERROR)) {
                sendAlert();
            }
        }
    }

    Log4jAsync() {
        System.setProperty("log4j2.asyncLoggerRingBufferSize", "128");
        context = new AsyncLoggerContext("corpus");
        context.start(new NullConfiguration());
        AuditAppender appender = new AuditAppender();
        appender.start();
        LoggerConfig root = context.getConfiguration().getRootLogger();
        root.setLevel(Level.INFO);
        root.addAppender(appender, null, null);
        context.updateLoggers();
    }

    @Override
    public void handleRequest(boolean isSlow) {
        context.getLogger("orders").log(isSlow ? Level.ERROR : Level.INFO, "request");
    }

    @SlowMethod
    private static void sendAlert() {
        sleepUninterruptibly(DELAY);
    }
}
