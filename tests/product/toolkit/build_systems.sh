#!/bin/sh
# CMake, Meson, clangd and ccache on the toolkit of an installation that has been moved. Configuring takes long, so this
# is not part of `make test`. Where the machine has NVIDIA's toolkit too, it shows that nothing is taken from there.
. tests/support/check.sh
make -s -o all install BUILD="$BUILD" PREFIX="$work/first" >/dev/null && mv "$work/first" "$work/moved" || exit
toolkit=$("$work/moved/bin/barracuda" --print-toolkit)
unset MAKEFLAGS MFLAGS MAKELEVEL CC CFLAGS BUILD CUDACXX BARRACUDA_ARCH BARRACUDA_DEVICE LD_LIBRARY_PATH

enter() {
    mkdir "$work/$1" && cd "$work/$1" && cat >app.cu <<'END'
#ifndef __BARRACUDA__
#error another compiler was found
#endif
__global__ void k(int *p) { *p = 1; }
int main() { int *p; cudaMallocManaged(&p, 4); k<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p != 1; }
END
}

cmake_finds_toolkit_first() {
    enter first && echo '#include <cusolverDn.h>' >solver.cpp && cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.24)
project(first CXX)
find_package(CUDAToolkit 12.4 EXACT REQUIRED)
enable_language(CUDA)
message(STATUS "native=${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
add_executable(by_target app.cu)
target_link_libraries(by_target CUDA::cudart CUDA::cuda_driver CUDA::cublas_static CUDA::nvml CUDA::nppc)
add_executable(by_property app.cu)
set_target_properties(by_property PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
find_library(nvvm nvvm PATHS ${CUDAToolkit_TARGET_DIR}/nvvm/lib64 NO_DEFAULT_PATH REQUIRED)
add_library(solver EXCLUDE_FROM_ALL solver.cpp)
target_link_libraries(solver CUDA::cusolver)
END
    PATH=$toolkit/bin:$PATH cmake -B build | grep -x -e '-- native=80-real' &&
        ! grep '^CUDA_.*_LIBRARY:' build/CMakeCache.txt | grep -v "=$toolkit/\|NOTFOUND\|OpenCL" &&
        cmake --build build && build/by_target && build/by_property &&
        cmake --build build --target solver 2>&1 | grep 'does not provide cuSOLVER'
}

older_cmake_module_builds() {
    enter older && cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.5)
project(older CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(app app.cu)
cuda_compile_ptx(text app.cu)
add_custom_target(module ALL DEPENDS ${text})
END
    cmake -B build -DCUDA_TOOLKIT_ROOT_DIR="$toolkit" && cmake --build build && build/app && [ -s build/*.ptx ]
}

meson_builds() {
    enter meson && sed 's/main/run/' app.cu >run.cu && echo 'int run(); int main() { return run(); }' >main.cu &&
        cat >meson.build <<'END'
project('app', 'cpp', 'cuda', default_options: ['warning_level=2', 'buildtype=debugoptimized'])
executable('app', 'main.cu', link_with: static_library('run', 'run.cu'),
           dependencies: dependency('cuda', version: '>=12', modules: ['cublas']))
END
    export PATH="$toolkit/bin:$PATH" CUDA_PATH="$toolkit"
    meson setup build && ninja -C build && build/app
}

# It must find the one mistake, and nothing else.
clangd_reads() {
    sample=$PWD/tests/product/toolkit/editor.cu
    enter clangd && cp "$sample" app.cu && printf '%s\n' -xcuda -std=c++17 "--cuda-path=$toolkit" -nocudalib \
        --no-cuda-version-check -isystem "$toolkit/include" >compile_flags.txt
    clangd --check=app.cu --check-lines=1 2>&1 | grep '^E\[' >errors
    cat errors
    [ "$(wc -l <errors)" -eq 1 ] && grep "'__syncwarp'" errors
}

# ccache_tells_processors_apart SETTING
ccache_tells_processors_apart() {
    enter "$1" && touch -t 200001010000 app.cu && export CCACHE_DIR="$PWD/cache" "$1=1" || return
    for processor in gfx1100 gfx1201 gfx1100; do
        BARRACUDA_ARCH=$processor ccache "$toolkit/bin/nvcc" -MD -c app.cu -o app.o && grep -q "$processor" app.o || return
    done
    [ "$1" = CCACHE_DEPEND ] || ccache --print-stats | grep -x 'preprocessed_cache_hit.1'
}

{
    check "CMake finds the toolkit before the language" cmake_finds_toolkit_first
    check "CMake's FindCUDA" older_cmake_module_builds
    check "Meson" meson_builds
    check "clangd" clangd_reads
    check "ccache tells processors apart" ccache_tells_processors_apart CCACHE_DIRECT
    check "and so does its depend mode" ccache_tells_processors_apart CCACHE_DEPEND
} | summarise
