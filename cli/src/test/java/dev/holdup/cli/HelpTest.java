package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest {
    @Test
    void everyCommandShowsExamplesOfItself() {
        assertThat(Main.createCommandLine().getSubcommands())
                .hasSize(6)
                .allSatisfy((name, command) -> assertThat(command.getUsageMessage(CommandLine.Help.Ansi.OFF))
                        .contains("--help", "Examples:", "  holdup " + name));
    }
}
