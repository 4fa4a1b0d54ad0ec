#!/bin/sh
# Puts a release in PREFIX/lib/holdup, and links its program, man pages and completion to where a shell looks for them.
# Usage: install.sh PREFIX RELEASE, or install.sh PREFIX to remove it again.
set -eu
umask 022
prefix=$1
home=$prefix/lib/holdup

# The files of a release that get a link under the prefix.
list_linked_files() {
    (cd "$home" && find bin share -type f)
}

if [ -f "$home/bin/holdup" ]; then
    list_linked_files | while read -r file; do rm -f "$prefix/$file"; done
    rm -rf "$home"
fi
[ $# -gt 1 ] || exit 0

mkdir -p "$home"
# The AOT cache is valid only while the jars keep their modification times. Unlike cp -p, this does not keep the owner.
tar -C "$2" -cf - . | tar -C "$home" --no-same-owner -xf -
list_linked_files | while read -r file; do
    mkdir -p "$prefix/${file%/*}"
    ln -sf "$(echo "${file%/*}" | sed 's,[^/][^/]*,..,g')/lib/holdup/$file" "$prefix/$file"
done
echo "Installed $prefix/bin/holdup"
