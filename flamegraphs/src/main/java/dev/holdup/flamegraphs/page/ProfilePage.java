package dev.holdup.flamegraphs.page;

import static dev.holdup.analyzer.report.Formats.formatFileName;
import static dev.holdup.analyzer.report.Formats.formatList;
import static java.util.Comparator.comparing;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.RankingBasis;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.report.Columns;
import dev.holdup.analyzer.report.FindingText;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.analyzer.report.Labels;
import dev.holdup.analyzer.report.WarningMessage;
import dev.holdup.flamegraphs.tree.GraphType;
import dev.holdup.flamegraphs.tree.NodeLabel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data of a profile's page. {@code web/src/data.ts} declares the same shape. */
record ProfilePage(
        String kind,
        String title,
        String headline,
        List<String> finding,
        List<WarningMessage> warnings,
        PageTable lockTable,
        PageTable otherTable,
        List<LockPanel> locks,
        int firstLock,
        long stepNanos,
        @Nullable String firstGraph,
        List<ProfileGraphs.GraphData> graphs,
        List<NodeLabel> boxes,
        List<String> threads,
        List<InputPanel> inputs) {

    private static final int MAX_LOCKS = 200;

    /** The settings and event counts of one input. */
    record InputPanel(String name, List<Setting> settings, PageTable events) {}

    record Setting(String label, String text) {}

    static ProfilePage of(Breakdown breakdown, @Nullable GraphType first) {
        Profile profile = breakdown.profile();
        List<LockRow> locks = breakdown.locks();
        List<LockRow> otherWaits = breakdown.otherWaits();
        List<LockRow> rows = Stream.of(locks, otherWaits)
                .flatMap(ranked -> ranked.stream().limit(MAX_LOCKS))
                .toList();
        ProfileGraphs graphs =
                new ProfileGraphs(profile, rows.stream().map(LockRow::lock).toList());
        List<InputPanel> inputs =
                profile.inputs().stream().map(ProfilePage::toPanel).toList();
        FindingText findings = new FindingText(breakdown);
        return new ProfilePage(
                "profile",
                formatList(inputs.stream().map(InputPanel::name).toList(), 1),
                findings.formatHeadline(),
                findings.formatAll(),
                breakdown.warnings().stream()
                        .map(warning -> WarningMessage.of(warning, Formats::formatFileName))
                        .toList(),
                PageTable.of(
                        "Lock",
                        locks,
                        MAX_LOCKS,
                        new Columns(breakdown).forWaits(locks),
                        row -> PageTable.Name.ofLock(row, breakdown.getShare(row))),
                PageTable.of(
                        Labels.OTHER_WAITS,
                        otherWaits,
                        MAX_LOCKS,
                        Columns.forOtherWaits(RankingBasis.of(otherWaits)),
                        row -> PageTable.Name.ofLock(row, Double.NaN)),
                rows.stream()
                        .map(row -> LockPanel.of(row, breakdown, graphs.getWaiterGraph(row.lock())))
                        .toList(),
                breakdown.bottlenecks().isEmpty()
                        ? 0
                        : Math.max(
                                0,
                                rows.indexOf(breakdown.bottlenecks().getFirst().row())),
                profile.timeline().stepNanos(),
                first == null ? null : first.toString(),
                graphs.graphs(),
                graphs.labels(),
                graphs.threads(),
                inputs);
    }

    private static InputPanel toPanel(Input input) {
        Stream<Setting> settings = input.settings().entrySet().stream()
                .map(setting -> new Setting(setting.getKey(), setting.getValue()))
                .sorted(comparing(Setting::label, String.CASE_INSENSITIVE_ORDER));
        List<Map.Entry<String, Input.EventTotal>> events = List.copyOf(new TreeMap<>(input.events()).entrySet());
        return new InputPanel(
                formatFileName(input.path()),
                Stream.concat(Stream.of(new Setting("Format", input.format().key())), settings)
                        .toList(),
                PageTable.of(
                        "Event",
                        events,
                        events.size(),
                        Columns.forEvents(),
                        event -> new PageTable.Name(event.getKey(), null, "", "", null)));
    }
}
