#!/bin/sh
# toolkit.sh BUILD: fills BUILD/toolkit, the folder that build systems take for a CUDA toolkit. All its links are
# relative, so it moves with the installation.
#
# Each library of BUILD/lib appears in lib64 under CUDA's three names: libNAME.a, libNAME_static.a and libNAME.so. The
# last is a linker script that names the archive. A real shared library would need a run path, and CMake, like most
# Makefiles, gives none for a toolkit's folder: it counts on the system knowing NVIDIA's.
set -eu
build=$1
toolkit=$build/toolkit
table=src/front/pp/refused.def
refusal='#error "barracuda does not provide'

state=$({ ls "$build/lib" include && cat "$table" "$0" src/driver/options.h; } | cksum)
[ -f "$build/obj/toolkit.state" ] && [ -d "$toolkit/lib64" ] && [ "$state" = "$(cat "$build/obj/toolkit.state")" ] && exit

# offer NAME ARCHIVE
offer() {
    ln -sf "$2" "$toolkit/lib64/lib$1.a"
    ln -sf "$2" "$toolkit/lib64/lib$1_static.a"
    echo "GROUP(lib$1.a libcudart_static.a -lm -lpthread -ldl)" >"$toolkit/lib64/lib$1.so"
}

rm -rf "$toolkit/include" "$toolkit/lib" "$toolkit/lib64" "$toolkit/nvvm"
mkdir -p "$toolkit/lib64" "$toolkit/nvvm/libdevice"
echo 'CMake takes a folder for a CUDA toolkit only if it has nvvm/libdevice.' >"$toolkit/nvvm/libdevice/README"
version=$(sed -n 's/.*CUDA_VERSION_MAJOR = \([0-9]*\), CUDA_VERSION_MINOR = \([0-9]*\).*/\1.\2.0/p' src/driver/options.h)
echo "CUDA Version $version" >"$toolkit/version.txt"
echo "{\"cuda\": {\"name\": \"barracuda\", \"version\": \"$version\"}}" >"$toolkit/version.json"
# Projects copy these folders of CUDA 13 for NVRTC to read. Ours has its headers built in.
mkdir -p "$build/include/cccl/cuda" "$build/include/cccl/nv"
ln -s ../include "$toolkit/include"
ln -s ../include ../lib64 "$toolkit/nvvm"
ln -s lib64 "$toolkit/lib"
ln -s . "$toolkit/lib64/stubs"

printf '!<arch>\n' >"$toolkit/lib64/empty.a"
for name in culibos nvrtc-builtins $(awk -F '"' '/^REFUSED\(/ { print $10 }' "$table"); do
    offer "$name" empty.a
done

for path in "$build"/lib/lib*.a; do
    file=${path##*/lib}
    case $file in
    *_static.a | barracuda.a) ;;
    *) offer "${file%.a}" "../../lib/lib$file" ;;
    esac
done
offer cufft_static_nocallback ../../lib/libcufft.a
# The driver API's linker is part of the compiler's library, which a program takes only if it calls that.
echo 'GROUP(libcuda.a libnvrtc.a -lm -lpthread -ldl)' >"$toolkit/lib64/libcuda.so"
for path in "$build"/lib/lib*; do
    [ -e "$toolkit/lib64/${path##*/}" ] || ln -s "../../lib/${path##*/}" "$toolkit/lib64"
done
# For programs that open the driver by its name, with this folder in LD_LIBRARY_PATH.
ln -s libcudart_barracuda.so.0 "$toolkit/lib64/libcuda.so.1"

grep -l "^$refusal" "$build"/include/*.h | while read -r header; do
    [ -f "include/${header##*/}" ] || rm "$header"
done
awk -F '"' '/^REFUSED\(/ { for (i = split($6 " " $8, headers, " "); i > 0; i--) print headers[i], $2 }' "$table" |
    while read -r header library; do
        echo "$refusal $library, which <$header> belongs to\"" >"$build/include/$header"
    done

echo "$state" >"$build/obj/toolkit.state"
