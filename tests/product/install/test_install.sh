#!/bin/sh
# The installed tree, after a move: --doctor, make, ccache, CMake, pkg-config and man.
. tests/support/check.sh
. tests/product/install/project.sh
prefix=$work/moved

# -o all: the tests install the build as it stands.
installs() {
    make -o all install BUILD="$BUILD" DESTDIR="$work/staged" PREFIX=/first && mv "$work/staged/first" "$prefix" &&
        "$prefix/bin/barracuda" --amdgpu-bin tests/programs/cases/basic-vector-add.cu -o "$work/add.hsaco" &&
        "$prefix/bin/barracuda-run" "$work/add.hsaco" | grep vector_add
}

doctor_passes() {
    "$prefix/bin/barracuda" --doctor >"$work/report" && grep -F "in $prefix" "$work/report" &&
        grep '^ok  *host compiler' "$work/report" && grep '^ok  *launch .*simulator' "$work/report"
}

doctor_misses_the_host_compiler() {
    ! "$prefix/bin/barracuda" --doctor -ccbin "$work/absent" >"$work/report" &&
        grep '^failed  *host compiler' "$work/report" && grep '^ok  *launch' "$work/report"
}

# Only device code includes this header.
change_factor() {
    touch -t 200001010000 ./* && echo '#define FACTOR 5' >factor.h
}

builds_with_make() {
    enter_project make && make -j2 CC="$prefix/bin/barracuda" && prints ./app '100 103 106' && change_factor &&
        make CC="$prefix/bin/barracuda" >make.log && ! grep app.cu make.log && prints ./app '100 105 110'
}

builds_through_ccache() {
    export CCACHE_DIR="$work/cache" CCACHE_COMPILERTYPE=nvcc
    set -- CC="ccache $prefix/bin/barracuda"
    enter_project ccache && touch -t 200001010000 ./* && make "$@" && rm ./*.o && make "$@" &&
        ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { hits += $2 } END { exit hits != 2 }' &&
        prints ./app '100 103 106' && change_factor && make "$@" && prints ./app '100 105 110'
}

builds_with_pkg_config() {
    export PKG_CONFIG_PATH="$prefix/lib/pkgconfig" LD_LIBRARY_PATH="$prefix/lib"
    echo '#include <barracuda.h>
          int main(void) { BarracudaDevice *device; return barracuda_open(0, &device); }' >"$work/open.c"
    cc "$work/open.c" $(pkg-config --cflags --libs barracuda) -o "$work/open" && "$work/open" &&
        c++ "$sample/query.cpp" $(pkg-config --cflags --libs barracuda-cudart) -o "$work/query" && "$work/query"
}

manual_is_well_formed() {
    for page in barracuda barracuda-run; do
        [ -z "$(groff -man -ww -z "$prefix/share/man/man1/$page.1" 2>&1)" ] || return 1
    done
}

archive_holds_the_sources() {
    make dist BUILD="$work/dist" && tar -xzf "$work"/dist/barracuda-*.tar.gz -C "$work" || return 1
    for entry in Makefile docs include isa src tests; do
        diff -r "$entry" "$work"/barracuda-*/"$entry" || return 1
    done
}

# with TOOL PACKAGE NAME COMMAND...
with() {
    if command -v "$1" >/dev/null && command -v c++ >/dev/null; then
        shift 2
        check "$@"
    else
        skip "$3" "apt-get install g++ $2"
    fi
}

check "an installation works after a move" installs
check "--doctor reports a missing host compiler" doctor_misses_the_host_compiler
check "the archive holds the sources" archive_holds_the_sources
with c++ '' "--doctor passes" doctor_passes
with c++ '' "a Makefile builds, and rebuilds by its dependency files" builds_with_make
with ccache ccache "ccache hits, and sees a change to device code" builds_through_ccache
with cmake cmake "CMake builds a separable library and finds the toolkit" builds_with_cmake cmake
with pkg-config pkg-config "pkg-config finds both libraries" builds_with_pkg_config
with groff groff-base "the manual pages are well formed" manual_is_well_formed
