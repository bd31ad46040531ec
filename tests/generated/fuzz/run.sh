#!/bin/sh
# run.sh TARGET SECONDS: fuzzes one target for that much processor time, or until its first finding.
set -eu
BUILD=${BUILD:-build}
target=$1
folder=$BUILD/fuzz/$target
case $target in
decoder) options='-max_len=48 -use_value_profile=1' ;;
preprocessor | rewriter | demangler) options=-max_len=2048 ;;
ir | parser) options=-max_len=6144 ;;
code-object) options=-max_len=16384 ;;
*)
    echo "usage: make fuzz TARGET=preprocessor|parser|ir|rewriter|demangler|code-object|decoder [SECONDS=60]" >&2
    exit 2
    ;;
esac
[ -d "$folder/seeds" ] || sh tests/generated/fuzz/seeds.sh "$target" "$folder/seeds"
mkdir -p "$folder/corpus"

# The compiler runs on a stack of 512 MiB, and the sanitizers make frames larger.
ulimit -s 1048576
export FUZZ_TARGET="$target" FUZZ_SECONDS="$2" UBSAN_OPTIONS=print_stacktrace=1
export ASAN_OPTIONS=quarantine_size_mb=32:malloc_context_size=4:handle_abort=1
exec "${FUZZER:-$BUILD/tests/generated/fuzz/fuzzer}" $options -timeout=0 -rss_limit_mb=2048 -mutate_depth=3 -print_final_stats=1 \
    -entropic_scale_per_exec_time=1 -artifact_prefix="$folder/" "$folder/corpus" "$folder/seeds"
