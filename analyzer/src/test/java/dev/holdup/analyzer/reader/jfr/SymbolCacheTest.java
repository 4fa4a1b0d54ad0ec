package dev.holdup.analyzer.reader.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.StackTable;
import java.util.List;
import org.junit.jupiter.api.Test;

class SymbolCacheTest {
    @Test
    void dropsThePartsOfClassNamesThatDifferBetweenRuns() {
        assertThat(List.of(
                        "a/B$$Lambda$12+0x00007f0a1c001234.1234567",
                        "a/B$$Lambda/0x00007f0a1c001234",
                        "a/B$$Lambda$3/1234567",
                        "java/lang/invoke/LambdaForm$MH+0x00007f0a1c00c400.99",
                        "jdk/proxy2/$Proxy17",
                        "a/B$1",
                        "a/Sha256",
                        "[[Ljava/lang/Object;"))
                .map(new SymbolCache(new StackTable())::normalizeClassName)
                .containsExactly(
                        "a.B$$Lambda",
                        "a.B$$Lambda",
                        "a.B$$Lambda",
                        "java.lang.invoke.LambdaForm$MH",
                        "jdk.proxy.$Proxy",
                        "a.B$1",
                        "a.Sha256",
                        "java.lang.Object[][]");
    }
}
