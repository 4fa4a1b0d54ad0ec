#!/bin/sh
# Names each program that the build needs and cannot find in the required version. Usage: prerequisites.sh MAVEN
status=0

# Usage: require_version MAJOR MINOR DESCRIPTION COMMAND...
require_version() {
    required=$(($1 * 1000 + $2)) description=$3
    shift 3
    actual=$("$@" 2>&1 | sed -nE 's/^(javac |v|Apache Maven )?([0-9][0-9.]*).*/\2/p' | awk -F . '{ print $1 * 1000 + $2; exit }')
    if [ "${actual:-0}" -lt "$required" ]; then
        echo "Building Holdup needs $description." >&2
        status=2
    fi
}

require_version 25 0 "JDK 25 or later, in JAVA_HOME or on the PATH" "${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version
require_version 3 10 "Maven 3.10 or later on the PATH" "$1" -B --version
require_version 26 0 "Node.js 26 or later on the PATH, to bundle the flame-graph page" node --version
require_version 1 0 "npm on the PATH, to bundle the flame-graph page" npm --version
exit $status
