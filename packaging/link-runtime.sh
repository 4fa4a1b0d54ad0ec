#!/bin/sh
# Links DIRECTORY/runtime to the JDK that builds Holdup, which leaves JAVA_HOME free to name the recorded program's JDK.
# Usage: link-runtime.sh DIRECTORY
set -eu
java_home=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
ln -sfn "$java_home" "$1/runtime"
