package dev.holdup.programs;

import jdk.jfr.Event;
import jdk.jfr.Name;

/** Hands its argument to JFR in every way that a program does: in an event, an exception and a child's arguments. */
public final class Secretive {
    @Name("app.Login")
    static final class Login extends Event {
        String password;
    }

    private Secretive() {}

    public static void main(String[] args) throws Exception {
        // A string that recurs goes into the constant pool.
        for (int i = 0; i < 10; i++) {
            Login login = new Login();
            login.password = args[0] + "-in-an-event";
            login.commit();
        }
        System.out.println(new Error(args[0] + "-in-an-error").getClass());
        new ProcessBuilder("true", args[0] + "-for-a-child").start().waitFor();
        Ending.main(new String[] {"return", "200"});
    }
}
