#!/bin/sh
# What Makefiles and build systems ask of a CUDA toolkit. build_systems.sh tries the build systems themselves.
. tests/support/check.sh
command -v c++ >/dev/null || { skip "the toolkit" "apt-get install g++" && exit; }
here=$PWD/tests/product/toolkit table=$PWD/src/front/pp/refused.def
export BARRACUDA_DEVICE=sim
unset LD_LIBRARY_PATH NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS
toolkit=$("$barracuda" --print-toolkit)
nvcc=$toolkit/bin/nvcc
cd "$work" || exit
echo '__global__ void k(int *p) { *p = 1; }' >k.cu

answers_questions() {
    [ "$("$nvcc" --print-toolkit)" = "$toolkit" ] && [ ! -e "$BUILD/bin/nvcc" ] &&
        "$nvcc" --version | grep -F "V$(sed 's/CUDA Version //' "$toolkit/version.txt")" &&
        "$nvcc" --list-gpu-arch | grep -x compute_75 && "$nvcc" -code-ls | grep -x sm_86 &&
        [ "$("$nvcc" .c -Xcompiler --version)" = "$(c++ --version)" ]
}
check "versions and lists" answers_questions

runs_dry() {
    mkdir dry && cd dry && "$nvcc" --dryrun absent.cu other.o -lmine -o app 2>../steps && [ -z "$(ls)" ] &&
        grep -Fx "#\$ TOP=$toolkit" ../steps && grep 'absent.o other.o .*-lmine .*-o app$' ../steps
}
check "--dryrun prints the steps and takes none" runs_dry

takes_harmless_flags() {
    set -- -compress-mode=size --no-compress --split-compile 0 -Wext-lambda-captures-this -Wdefault-stream-launch \
        -Wmissing-launch-bounds --diag-warn=177 --diag-error 20012 --ftemplate-depth 900 -objtemp -lto -Xcicc -O3 \
        --ftemplate-backtrace-limit 0 --static-global-template-stub=false -Xptxas -Werror,--disable-warnings \
        -Xptxas '--register-usage-level=10 -O 3 -suppress-stack-size-warning'
    "$nvcc" -cubin k.cu -o plain && "$nvcc" -cubin k.cu -o flagged "$@" && cmp plain flagged &&
        "$nvcc" --ir -G -dopt=on k.cu >optimised && grep store optimised && ! grep alloca optimised &&
        NVCC_PREPEND_FLAGS='-DA=1 -DB=1' NVCC_APPEND_FLAGS=-UB "$nvcc" --dryrun -c k.cu -UA 2>&1 | grep -e '-DB=1 -UA -UB'
}
check "flags that change no code, and flags from the environment" takes_harmless_flags

writes_to_folder() {
    mkdir out && echo 'int f(void);' >f.c && "$nvcc" -c f.c -odir=out && "$nvcc" -c -ptx k.cu --output-directory out &&
        [ "$(echo out/*)" = 'out/f.o out/k.ptx' ] && "$nvcc" -M f.c -odir out | grep '^out/f.o:'
}
check "-odir" writes_to_folder

# one() needs two(), from an archive that is named before its own.
echo 'int two() { return 2; }' >two.cpp
echo 'int two(); int one() { return two() - 1; }' >one.cpp
echo 'int one(); int main(int count, char **) { return one() - count; }' >main.cpp
c++ -c one.cpp two.cpp main.cpp && ar rc libone.a one.o && ar rc libtwo.a two.o
links() {
    "$nvcc" main.o "$@" -o app -run
}
check "libraries given to -Xlinker" links -Xlinker=libone.a -L. -Xlinker -ltwo
check "libraries in any order" links -L. -ltwo -lone
check "the user's own group" links -Xlinker --start-group,libtwo.a,libone.a,--end-group
runs_finished_program() {
    "$nvcc" --run '"app"' && { "$nvcc" --run app --run-args a,b; [ $? -eq 254 ]; }
}
check "-run of a finished program, with arguments" runs_finished_program

# A toolkit whose libraries stop any link that reads them.
mkdir theirs mine
for name in cudart.so cudart_static.a cublas.so cusolver.so nccl.so; do echo 'not ours (' >theirs/lib$name; done
check "another toolkit's libraries are never linked" links one.o two.o -Ltheirs -Xlinker -Ltheirs -lcudart -lcublas \
    -lcusolver -lnccl theirs/libcublas.so theirs/libcudart_static.a theirs/libnccl.so
cp libtwo.a mine/libnccl.a
check "the user's own library of such a name is" links one.o -Ltheirs -Lmine -lnccl
names_missing_library() {
    ! links one.o -Ltheirs -lnccl 2>errors && grep 'does not provide NCCL.*, which -lnccl names' errors
}
check "a failed link names the library that we lack" names_missing_library

cat >ranks.cu <<'END'
#include <nccl.h>
int main()
{
    double *values;
    ncclComm_t comms[2];
    cudaMallocManaged(&values, 5 * sizeof *values);
    for (int i = 0; i < 5; i++)
        values[i] = i;
    int several = ncclCommInitAll(comms, 2, nullptr), one = ncclCommInitAll(comms, 1, nullptr);
    int summed = ncclAllReduce(values, values + 2, 2, ncclDouble, ncclSum, comms[0], 0);
    int misrooted = ncclBroadcast(values, values + 4, 1, ncclDouble, 1, comms[0], 0);
    cudaDeviceSynchronize();
    printf("%d %d %d %d: %g %g %g\n", several, one, summed, misrooted, values[2], values[3], values[4]);
    return ncclCommDestroy(comms[0]);
}
END
check "NCCL serves one device, without another toolkit's library" builds_and_prints '5 0 0 4: 0 1 4' ranks.cu -Ltheirs -lnccl

refuses_by_name() {
    awk -F '"' '/^REFUSED\(/ { for (i = split($6 " " $8, h, " "); i > 0; i--) print "#include <" h[i] ">" }' "$table" >all.c
    ! cc -I"$toolkit/include" -E all.c 2>errors >/dev/null &&
        [ "$(grep -c 'error: .*barracuda does not provide' errors)" -eq "$(wc -l <all.c)" ] &&
        c++ main.o one.o two.o -L"$toolkit/lib64" -o app $(awk -F '"' '/^REFUSED\(/ { print $10 }' "$table" |
            sed 's/[^ ][^ ]*/-l&/g') && [ ! -e "$toolkit/include/cudnn.h" ] && [ ! -e "$toolkit/lib64/libnccl.so" ]
}
check "a library that we lack has a refusing header and a stand-in" refuses_by_name

# builds_plainly SOURCE LIBRARY: as a Makefile does, with no run path.
builds_plainly() {
    c++ -w -I"$toolkit/include" "$here/$1.cpp" -L"$toolkit/lib64" "$2" -o "$1"
}
nvml_agrees() {
    builds_plainly nvml -lnvidia-ml && BARRACUDA_SIM_DEVICES=2 ./nvml
}
check "NVML" nvml_agrees
smi_answers() {
    export BARRACUDA_SIM_DEVICES=2 PATH="$toolkit/bin:$PATH"
    [ "$(nvidia-smi -L | grep -c '^GPU [01]: barracuda simulator .*(UUID: GPU-')" -eq 2 ] &&
        [ "$(nvidia-smi -i 1 --query-gpu=index,compute_cap --format=csv,noheader)" = '1, 8.0' ] &&
        nvidia-smi --query-gpu=memory.total --format=csv,nounits | tr '\n' ' ' | grep -x 'memory.total [0-9]* [0-9]* ' &&
        ! nvidia-smi --query-gpu=absent --format=csv && ! nvidia-smi -pm 1 && ! nvidia-smi -i 2
}
check "nvidia-smi" smi_answers
check "a program on -lcuda builds" builds_plainly load_module -lcuda

# loads KIND WANTED FLAG...
loads() {
    kind=$1 wanted=$2
    shift 2
    "$nvcc" "-$kind" "$here/capability.cu" "$@" && ./load_module "capability.$kind" >printed && cat printed &&
        [ "$(grep -cx "$wanted" printed)" -eq 3 ]
}
check "-cubin loads" loads cubin '860 86 8.6' -arch=sm_86
check "-fatbin loads" loads fatbin '750 75 8.0' -arch=compute_75 --gfx1100 --gfx1201
check "-ptx loads" loads ptx '800 80 8.0'
refuses_damaged_text() {
    sed '3s/^./x/' capability.ptx >damaged.ptx && head -n 5 capability.ptx >short.ptx &&
        ./load_module damaged.ptx | grep 'failed: cuModuleLoad(' && ./load_module short.ptx | grep 'failed: cuModuleLoad('
}
check "damaged text does not" refuses_damaged_text
reaches_driver_by_name() {
    export BARRACUDA_SIM_DEVICES=2
    builds_plainly driver_by_name -lcudart && ./driver_by_name capability.ptx && ./driver_by_name capability.cubin
}
check "the driver API through dlopen" reaches_driver_by_name

check "a program for 8.6 sees 8.6" builds_and_prints '860 86 8.6 8.6' "$here/capability.cu" -arch=sm_86 -rdc=true
check "a program for 6.1 sees 8.0" builds_and_prints '610 61 8.0 8.0' "$here/capability.cu" -arch=sm_61
"$nvcc" -c "$here/capability.cu" -arch=sm_75 && "$nvcc" -c k.cu
check "a program for 7.5 sees 7.5" builds_and_prints '750 75 7.5 7.5' capability.o -cudart shared
check "unless part of it is for more" builds_and_prints '750 75 8.0 8.0' capability.o k.o

# CMake and Meson read both streams of such a program.
lists_devices_quietly() {
    echo '#include <cuda_runtime_api.h>
          int main(void) { struct cudaDeviceProp device; return cudaGetDeviceProperties(&device, 0); }' >list.c
    cc -I"$toolkit/include" list.c -L"$toolkit/lib64" -lcudart -o list &&
        BARRACUDA_DEVICE=auto ./list 2>errors && [ ! -s errors ]
}
check "a program on -lcudart starts, and lists the devices quietly" lists_devices_quietly
