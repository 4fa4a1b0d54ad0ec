package dev.holdup.programs;

/** Sleeps in one method for its first seconds and in another well after the tenth. */
public final class EarlyAndLate {
    private EarlyAndLate() {}

    static void early() throws InterruptedException {
        Thread.sleep(3000);
    }

    static void late() throws InterruptedException {
        Thread.sleep(3000);
    }

    public static void main(String[] args) throws InterruptedException {
        early();
        Thread.sleep(8000);
        late();
    }
}
