package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** A slow appender fills the queue of Logback's asynchronous appender. */
final class LogbackAsync implements Workload {
    private final Logger logger = (Logger) LoggerFactory.getLogger("orders");

    private static final class AuditAppender extends AppenderBase<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            if (event.getMessage().equals("failure")) {
                sendAlert();
            }
        }
    }

    LogbackAsync() {
        AuditAppender audit = new AuditAppender();
        audit.start();
        AsyncAppender async = new AsyncAppender();
        async.setContext(logger.getLoggerContext());
        async.setQueueSize(8);
        async.addAppender(audit);
        async.start();
        logger.setAdditive(false);
        logger.addAppender(async);
    }

    @Override
    public void handleRequest(boolean isSlow) {
        logger.warn(isSlow ? "failure" : "request");
    }

    @SlowMethod
    private static void sendAlert() {
        sleepUninterruptibly(DELAY);
    }
}
