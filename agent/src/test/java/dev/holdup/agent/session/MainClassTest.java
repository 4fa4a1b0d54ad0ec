package dev.holdup.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainClassTest {
    @ParameterizedTest
    @CsvSource({"com.acme.Main --password=secret, com.acme.Main", "shop/com.acme.Main, com.acme.Main", "'', "})
    void findsClassWithoutArguments(String command, String expected) {
        assertThat(MainClass.find(command, "lib")).isEqualTo(expected);
    }

    @Test
    void prefersStartClassOfJar(@TempDir Path directory) throws IOException {
        Path jar = directory.resolve("my shop.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "org.boot.Launcher");
        manifest.getMainAttributes().putValue("Start-Class", "com.acme.Main");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        assertThat(MainClass.find(jar + " --port=1", jar.toString())).isEqualTo("com.acme.Main");
    }
}
