#!/bin/sh
# Lays out a release from a built checkout. Usage: assemble.sh VERSION DIRECTORY
set -eu
version=$1
mkdir -p "$2"
release=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."
root=$PWD
jdk=${JAVA_HOME:+$JAVA_HOME/bin/}

mkdir -p "$release/bin"
cp bin/holdup "$release/bin"
cp -R cli/target/lib LICENSE README.md CHANGELOG.md docs "$release"
"${jdk}java" -cp cli/target/lib/holdup-cli.jar dev.holdup.cli.release.ManualWriter "$release/share"

# The samples run on this runtime too, so it has the modules that the agent needs.
"${jdk}jlink" --output "$release/runtime" --no-header-files --no-man-pages --generate-cds-archive \
    --add-modules java.instrument,java.logging,jdk.attach,jdk.charsets,jdk.jfr,jdk.management,jdk.unsupported,jdk.zipfs >/dev/null
# Only heaps over 32 GB and compact object headers use the other archives.
rm -f "$release"/runtime/lib/server/classes_*.jsa
packaging/create-aot-cache.sh "$release"

for module in probe jmh; do
    artifact=$release/maven/dev/holdup/holdup-$module/$version
    mkdir -p "$artifact"
    cp "$module/target/holdup-$module-$version"*.jar "$artifact"
    cp "$module/target/holdup-$module.pom" "$artifact/holdup-$module-$version.pom"
    for file in "$artifact"/*.jar "$artifact"/*.pom; do
        sha1sum <"$file" | cut -d ' ' -f 1 >"$file.sha1"
    done
done

# Each library's licence comes from its own jar, else from packaging/licenses.
licenses=$release/licenses
for jar in cli/target/lib/*.jar; do
    name=$(basename "$jar" .jar)
    case $name in
    holdup-flamegraphs) name=npm-packages-in-the-page ;;
    holdup-*) continue ;;
    esac
    mkdir -p "$licenses/$name"
    "${jdk}jar" tf "$jar" | grep -E '^META-INF/[^/]*(LICENSE|NOTICE)[^/]*$' >"$licenses/list" || true
    if [ -s "$licenses/list" ]; then
        (cd "$licenses/$name" && "${jdk}jar" xf "$root/$jar" @../list && mv META-INF/* . && rmdir META-INF)
    fi
    rm "$licenses/list"
    case $name in
    asm*) cp packaging/licenses/asm.txt "$licenses/$name/LICENSE" ;;
    async-profiler | hppc | lz4-java | picocli) cp LICENSE "$licenses/$name/LICENSE" ;;
    esac
    find "$licenses/$name" -iname '*license*' | grep -q . || { echo "assemble.sh knows no licence for $jar." >&2 && exit 1; }
done

# Whatever the umask was, every user may run the release.
chmod -R u+w,go=rX "$release"
