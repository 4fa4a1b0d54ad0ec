package dev.holdup.agent.sampler;

import java.lang.management.LockInfo;

/** Identifies a monitor as the JVM's management interface does, without keeping its object reachable. */
record MonitorId(String className, int identityHash) {
    static MonitorId of(Object monitor) {
        return new MonitorId(monitor.getClass().getName(), System.identityHashCode(monitor));
    }

    static MonitorId fromLockInfo(LockInfo monitor) {
        return new MonitorId(monitor.getClassName(), monitor.getIdentityHashCode());
    }
}
