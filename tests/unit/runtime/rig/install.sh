#!/bin/sh
# Installs the versions of ROCr that the tests run on, from conda-forge, each in a folder under $ROCR_FOLDER.
set -eu
folder=${ROCR_FOLDER:-build/rocr}
mkdir -p "$folder"
for version in 6.0.2 6.1.0 6.3.3; do
    [ -f "$folder/$version/lib/libhsa-runtime64.so.1" ] ||
        micromamba create -q -y -p "$(cd "$folder" && pwd)/$version" -c conda-forge "rocr-runtime=$version"
done
