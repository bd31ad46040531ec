#!/bin/sh
# Installs from the source archive and from a git URL, moves each tree, and builds a CMake project with it.
# It builds barracuda twice, so it is not part of `make test`. The clone holds only what is committed.
mkdir -p "${BUILD:-build}"
. tests/support/check.sh
. tests/product/install/project.sh

unpack_archive() {
    make dist BUILD="$work/dist" && tar -xzf "$work"/dist/barracuda-*.tar.gz -C "$work" &&
        mv "$work"/barracuda-* "$work/source"
}

clone() {
    git clone -q "file://$PWD" "$work/source"
}

installs_from() {
    prefix=$work/moved-$1
    "$1" && make -s -j2 -C "$work/source" install BUILD=build CFLAGS=-O0 PREFIX="$work/first" &&
        mv "$work/first" "$prefix" && rm -rf "$work/source" && builds_with_cmake "project-$1"
}

{
    check "installs from the archive" installs_from unpack_archive
    check "installs from a git URL" installs_from clone
} | awk '{ print } /^FAIL / { failed = 1 } END { exit failed }'
