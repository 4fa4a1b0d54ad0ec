package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.io.IOException;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;

/** HttpClient 5 leases a connection until its response handler has read the body. */
final class HttpClientPool implements Workload {
    private final LoopbackServer server = new LoopbackServer(isSlow -> {});
    private final CloseableHttpClient client = HttpClients.custom()
            .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                    .setMaxConnPerRoute(2)
                    .build())
            .build();

    HttpClientPool() throws Exception {}

    @Override
    public void handleRequest(boolean isSlow) throws IOException {
        client.execute(new HttpGet(server.getUri(false)), response -> {
            if (isSlow) {
                auditResponse();
            }
            return response.getEntity().getContent().readAllBytes();
        });
    }

    @SlowMethod
    private static void auditResponse() {
        sleepUninterruptibly(DELAY);
    }
}
