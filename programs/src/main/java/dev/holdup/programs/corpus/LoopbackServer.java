package dev.holdup.programs.corpus;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** A Jetty server on the loopback address that passes each request to a workload. */
final class LoopbackServer {
    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    LoopbackServer(Workload endpoint) throws Exception {
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                endpoint.handleRequest(request.getHttpURI().getPath().equals("/slow"));
                Content.Sink.write(response, true, "OK", callback);
                return true;
            }
        });
        server.start();
    }

    URI getUri(boolean isSlow) {
        return server.getURI().resolve(isSlow ? "/slow" : "/quick");
    }

    void sendRequest(boolean isSlow) throws IOException {
        try (InputStream body = getUri(isSlow).toURL().openStream()) {
            body.readAllBytes();
        }
    }
}
