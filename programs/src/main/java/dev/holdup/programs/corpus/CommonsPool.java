package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** A commons-pool2 pool of buffers. */
final class CommonsPool implements Workload {
    private final GenericObjectPool<StringBuilder> pool = new GenericObjectPool<>(new BasePooledObjectFactory<>() {
        @Override
        public StringBuilder create() {
            return new StringBuilder();
        }

        @Override
        public PooledObject<StringBuilder> wrap(StringBuilder buffer) {
            return new DefaultPooledObject<>(buffer);
        }
    });

    CommonsPool() {
        pool.setMaxTotal(2);
    }

    @Override
    public void handleRequest(boolean isSlow) throws Exception {
        StringBuilder buffer = pool.borrowObject();
        try {
            if (isSlow) {
                renderTemplate();
            }
        } finally {
            pool.returnObject(buffer);
        }
    }

    @SlowMethod
    private static void renderTemplate() {
        sleepUninterruptibly(DELAY);
    }
}
