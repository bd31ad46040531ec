# Sourced after check.sh: building a user's project, outside the checkout, with the installation in $prefix.
export BARRACUDA_DEVICE=sim
sample=$PWD/tests/product/install/project

# What follows runs as a user would, without the settings of the make that started the tests.
enter_project() {
    unset MAKEFLAGS MFLAGS MAKELEVEL CC CFLAGS BUILD
    cp -R "$sample" "$work/$1" && cd "$work/$1"
}

prints() {
    printed=$("$1") && echo "$printed" && [ "$printed" = "$2" ]
}

builds_with_cmake() {
    enter_project "$1" && cmake -B build -DCMAKE_CUDA_COMPILER="$prefix/bin/barracuda" >configure.log &&
        grep -F "Found CUDAToolkit: $prefix/toolkit/include" configure.log && cmake --build build -j2 &&
        prints build/app '100 103 106' && build/query
}
