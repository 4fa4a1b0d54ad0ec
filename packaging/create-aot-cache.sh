#!/bin/sh
# Writes DIRECTORY/lib/holdup.aot, the AOT cache for DIRECTORY/runtime, from a training run of typical commands.
# Usage: create-aot-cache.sh DIRECTORY
set -eu
home=$(cd "$1" && pwd -P)
java=$home/runtime/bin/java
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
export LC_ALL=C.UTF-8

"$java" -cp "$home/lib/holdup-cli.jar" dev.holdup.cli.release.ClassFileUpgrader "$home/lib/picocli.jar"

echo 'main;XLogInsertRecord;s_lock 3' >stacks.collapsed
printf 'db 7 1.000000: 1 cpu-clock:\n\t46a238 s_lock+0x48 (/bin/db)\n\t1eb690 main (/bin/db)\n\n' | gzip >perf.txt.gz
"$java" -XX:StartFlightRecording:filename=jdk.jfr,locking-threshold=0ms -cp "$home/lib/holdup-cli.jar" \
    dev.holdup.samples.Main snapshot spinlock 8 0 200 >/dev/null

# What bin/holdup passes to a command that starts programs: here three descriptors and nothing else.
holdup_state_0=$(printf '%s\0' holdup '0 1 2' '' 0 | base64)
export holdup_state_0
rm -f "$home/lib/holdup.aot"
# Method profiles are left out: they start compilations that a short command does not outlast.
"$java" -XX:AOTCacheOutput="$home/lib/holdup.aot" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
    -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED \
    -Dholdup.lib="$home/lib" -cp "$home/lib/holdup-cli.jar" dev.holdup.cli.release.TrainingRun \
    'record -o holdup.jfr --duration 200ms --sample sinval --threads 4' \
    'report holdup.jfr' \
    'report jdk.jfr' \
    'report jdk.jfr -o report.json' \
    'report holdup.jfr --by holder --top 5 -o report.csv' \
    'report holdup.jfr stacks.collapsed perf.txt.gz --focus . --by callers' \
    'flame holdup.jfr jdk.jfr -o page.html' \
    'flame holdup.jfr -o flame.collapsed' \
    'compare --base holdup.jfr --patched jdk.jfr' >log 2>&1 || { cat log >&2 && exit 1; }
