package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.io.IOException;

/** Jetty's request threads share a monitor, beside the server's idle workers and reserved threads. */
final class JettyMonitor implements Workload {
    private final LoopbackServer server = new LoopbackServer(this::updateSession);

    JettyMonitor() throws Exception {}

    @Override
    public void handleRequest(boolean isSlow) throws IOException {
        server.sendRequest(isSlow);
    }

    private synchronized void updateSession(boolean isSlow) {
        if (isSlow) {
            refreshToken();
        }
    }

    @SlowMethod
    private static void refreshToken() {
        sleepUninterruptibly(DELAY);
    }
}
