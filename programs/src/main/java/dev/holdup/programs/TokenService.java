package dev.holdup.programs;

import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/**
 * A CPU-bound service on Caffeine, Commons Pool and Dropwizard Metrics, which signs session tokens. Prints its
 * {@link Throughput}. Usage: {@code TokenService seconds threads}.
 */
public final class TokenService {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int USER_COUNT = 12_000;
    private static final int CACHE_SIZE = 10_000;

    private static final class MacFactory extends BasePooledObjectFactory<Mac> {
        @Override
        public Mac create() throws GeneralSecurityException {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(new byte[32], ALGORITHM));
            return mac;
        }

        @Override
        public PooledObject<Mac> wrap(Mac mac) {
            return new DefaultPooledObject<>(mac);
        }
    }

    private final Cache<Integer, String> claims = Caffeine.newBuilder()
            .maximumSize(CACHE_SIZE)
            .executor(Runnable::run)
            .build();
    private final MetricRegistry metrics = new MetricRegistry();
    private final GenericObjectPool<Mac> macs;

    private TokenService() {
        GenericObjectPoolConfig<Mac> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        macs = new GenericObjectPool<>(new MacFactory(), config);
    }

    private static String loadClaims(int user) {
        return String.format(Locale.ROOT, "user=%d;tenant=%d;scopes=%s", user, user % 97, "read,write,".repeat(40));
    }

    private void handleRequest() {
        Timer.Context timer = metrics.timer("requests").time();
        int user = ThreadLocalRandom.current().nextInt(USER_COUNT);
        byte[] payload = claims.get(user, TokenService::loadClaims).getBytes(StandardCharsets.UTF_8);
        Base64.Encoder encoder = Base64.getUrlEncoder();
        String token = encoder.encodeToString(payload) + '.' + encoder.encodeToString(sign(payload));
        metrics.meter("bytes").mark(token.length());
        timer.stop();
    }

    private byte[] sign(byte[] payload) {
        try {
            Mac mac = macs.borrowObject();
            try {
                return mac.doFinal(payload);
            } finally {
                macs.returnObject(mac);
            }
        } catch (Exception e) {
            throw new IllegalStateException("Borrowing a Mac from the pool failed", e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Throughput.runWorkers(
                Double.parseDouble(args[0]), Integer.parseInt(args[1]), new TokenService()::handleRequest);
    }
}
