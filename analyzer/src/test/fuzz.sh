#!/bin/sh
# Fuzzes readers with Jazzer in a 256 MB heap: fuzz.sh SECONDS READER...
# A failing input is saved in target/fuzz/READER/. Move it to analyzer/src/test/fuzz/READER/ as a regression test.
set -eu
cd "$(dirname "$0")/../../.."
seconds=$1
shift
classes='target/fuzz/lib/*:cli/target/lib/*:analyzer/target/test-classes'

for reader in "$@"; do
    work=target/fuzz/$reader
    mkdir -p "$work/corpus"
    [ "$reader" != jfr ] || java -cp "$classes" dev.holdup.analyzer.reader.jfr.FuzzSeeds "$work/corpus"
    seeds=analyzer/src/test/fuzz/$reader
    [ -d "$seeds" ] || seeds=
    # shellcheck disable=SC2086 # Both are optional lists of directories.
    java -Xmx256m --enable-native-access=ALL-UNNAMED -cp "$classes" \
        com.code_intelligence.jazzer.Jazzer --target_class=dev.holdup.analyzer.fuzz.ReadingFuzzer \
        --instrumentation_includes='dev.holdup.**' --reproducer_path="$work" \
        --disabled_hooks=com.code_intelligence.jazzer.sanitizers.FilePathTraversal \
        -max_total_time="$seconds" -timeout=10 -artifact_prefix="$work/" "$work/corpus" $seeds ${SEEDS:-}
done
