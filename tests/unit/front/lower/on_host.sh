#!/bin/sh
# Prints the .expected file of a simple case, by running it on this machine with the C++ compiler.
#
#   tests/unit/front/lower/on_host.sh CASE.cu [FLAGS...]
#
# The case has one buffer, `out`, of i64 zeros, and one block of threads that run `run(out)` and do not interact.
set -e
source=$1
shift
count=$(sed -n 's|^//! buffer out i64 \([0-9]*\) values 0$|\1|p' "$source")
threads=$(sed -n 's|^//! launch run grid=1 block=\([0-9]*\) out$|\1|p' "$source")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cat - "$source" >"$folder/main.cpp" <<END
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <host_defines.h>
static struct { unsigned x; } threadIdx;
static long long results[$count];
void run(long long *out);
int main()
{
    for (; threadIdx.x < $threads; threadIdx.x++)
        run(results);
    printf("out");
    for (long long value : results)
        printf(" %lld", value);
    printf("\n");
}
END
${CXX:-c++} -std=c++17 -w "$@" -Iinclude "$folder/main.cpp" -o "$folder/main"
"$folder/main"
