#!/bin/sh
# Recorded programs on each version of NVIDIA's Thrust, CUB and libcu++ that we support. It installs them under
# $CCCL_FOLDER, with micromamba from conda-forge, and from Debian.
. tests/support/check.sh
mkdir -p "${CCCL_FOLDER:=$BUILD/cccl}"
folder=$(cd "$CCCL_FOLDER" && pwd)
export XDG_CACHE_HOME="$work/cache" FOLDER=tests/programs/cccl

install() {
    if [ "$1" != debian ]; then
        micromamba create -q -y -p "$folder/$1" -c conda-forge --no-deps "cccl=$1"
        return
    fi
    cd "$work" && apt-get download -qq libthrust-dev libcub-dev libcu++-dev || return
    for package in *.deb; do dpkg -x "$package" unpacked; done
    mv unpacked/usr "$folder/debian"
}

run_version() {
    [ -d "$folder/$1/include" ] || check "CCCL $1 installs" install "$1"
    BARRACUDA_CCCL=$folder/$1 PROCESSORS=$2 sh tests/programs/recorded/test_recorded.sh | sed "/^ /!s/$/, CCCL $1/"
    [ "$1" = debian ] || check "launches from device code, CCCL $1" env BARRACUDA_CCCL="$folder/$1" BARRACUDA_DEVICE=sim \
        "$barracuda" -std=c++17 -rdc=true -x cu $FOLDER/relocatable.cuh -o "$work/relocatable-$1" -run
}

{
    { run_version debian gfx1100 && run_version 3.0 gfx1201; } >"$work/beside" &
    run_version 2.3 gfx1201 && run_version 2.8 gfx1100 && run_version 3.2 gfx1100
    wait
    cat "$work/beside"
} | summarise
