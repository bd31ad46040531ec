#!/bin/sh
# Runs the tests in a build that counts lines, and prints the share of src/ that they ran. Needs gcc and gcov.
# The lines that did not run are listed in $BUILD/coverage/missed.txt.
set -u
build=$(mkdir -p "${BUILD:-build}/coverage" && cd "${BUILD:-build}/coverage" && pwd)
least_percent=90

counting_make() {
    make -s BUILD="$build" CC=gcc CFLAGS='-O1 --coverage' LDFLAGS=-Wl,--exclude-libs,libgcov.a "$@"
}

# Programs that the tests build link our static libraries, which now need gcov's.
wrappers=$(mktemp -d)
trap 'rm -rf "$wrappers"' EXIT
for compiler in cc c++ g++; do
    real=$(command -v $compiler) || continue
    printf '#!/bin/sh\nexec "%s" "$@" -lgcov\n' "$real" >"$wrappers/$compiler"
    chmod +x "$wrappers/$compiler"
done

counting_make -j"$(getconf _NPROCESSORS_ONLN)" test-programs || exit 1
find "$build" -name '*.gcda' -exec rm {} +
(PATH=$wrappers:$PATH && counting_make test)
tests_status=$?

# A line of a header or a table counts once, and as run if any file that includes it ran it.
for source in $(find src -name '*.c'); do
    gcov --stdout --object-directory "$build/obj/${source%/*}" "$source" 2>/dev/null
done | awk -F : -v missed="$build/missed.txt" -v least="$least_percent" '
    $3 == "Source" && $2 == 0 { file = $4 }
    file ~ /^src\// && $2 > 0 && $1 ~ /[0-9#]/ { has_run[file ":" $2 + 0] += $1 !~ /#/ }
    END {
        for (line in has_run) {
            depth = split(line, path, "/")
            folder = path[2] (depth > 3 ? "/" path[3] : "")
            lines[folder]++
            run[folder] += has_run[line] > 0
            if (!has_run[line])
                print line | "sort -t : -k 1,1 -k 2n >" missed
        }
        for (folder in lines) {
            printf "%-20s %6d lines %5.1f%%\n", folder, lines[folder], 100 * run[folder] / lines[folder] | "sort"
            all_lines += lines[folder]
            all_run += run[folder]
        }
        close("sort")
        printf "%-20s %6d lines %5.1f%%\n", "all", all_lines, 100 * all_run / all_lines
        exit 100 * all_run < least * all_lines
    }' && exit $tests_status
