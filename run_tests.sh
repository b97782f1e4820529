#!/bin/sh
# Find Python 3.11 or newer, and hand every argument to the course runner.
# Set PYTHON to choose the interpreter yourself.

here=$(dirname -- "$0")

# Run each candidate before trusting it: it may be too old, or not be Python at all.
usable() {
    reply=$("$1" -S -c 'import sys; sys.stdout.write(str(sys.version_info >= (3, 11)))' 2>/dev/null)
    [ "$reply" = True ]
}

if [ -n "${PYTHON:-}" ]; then
    usable "$PYTHON" && exec "$PYTHON" -B -- "$here/exercises" "$@"
    printf 'error: PYTHON is %s, which is not Python 3.11 or newer.\n' "$PYTHON" >&2
    exit 2
fi

for python in python3 python python3.15 python3.14 python3.13 python3.12 python3.11 py; do
    # Naming the folder is `-m exercises` from anywhere: relative paths stay the caller's.
    usable "$python" && exec "$python" -B -- "$here/exercises" "$@"
done

echo 'error: found no Python 3.11 or newer. Install it (python.org), or set PYTHON to its path.' >&2
exit 2
