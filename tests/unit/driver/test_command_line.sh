# The command line, for everything that needs no host compiler.
. tests/support/check.sh
unset BARRACUDA_ARCH
cd "$work" || exit
echo '__global__ void k(float *x) { x[threadIdx.x] = x[0] * x[1] + x[2]; }' >k.cu

# expands TEXT WANTED FLAG...
expands() {
    printf '%b\n' "$1" >text.cu
    wanted=$2
    shift 2
    got=$("$barracuda" --pp text.cu "$@") && echo "$got" && test "$got" = "$wanted"
}
mkdir one two
echo '#include_next <h.h>
first' >one/h.h
printf '#pragma once\nsecond\n' >two/h.h
printf '#ifndef G\n#define G\nguarded\n#else\nagain\n#endif\n' >guarded.h
printf '\357\273\277#define M a \\\r\n b\r\nM\r\n' >windows.h
echo '-DFROM_FILE="a b" -UB' >flags
check "-D and -U in each spelling" expands 'A B C D F(1) S' '1 B 3 4 f(1,2) "x,y"' \
    -DA -D B -UB --define-macro=C=3,D=4 '-DF(x)=f(x,2)' '-DS="x,y"'
check "an options file" expands 'FROM_FILE B' 'a b B' -DB --options-file flags
check "include folders, in order" expands '#include <h.h>\n#include "two/../two/h.h"' "$(printf 'second\nfirst')" -Ione -isystem=two
check "a guard with an #else" expands '#include "guarded.h"\n#include "guarded.h"' "$(printf 'guarded\nagain')"
check "a byte-order mark and CRLF" expands '' 'a b' -include windows.h
check "the default architecture" expands '__CUDA_ARCH__ __cplusplus' '800 201703L'
check "the highest -gencode up to 80" expands '__CUDA_ARCH__ __cplusplus' '750 201402L' -std=c++14 \
    -gencode arch=compute_90,code=sm_90 '--generate-code=arch=compute_75,code=[compute_75,sm_75]' -arch sm_60
check "or else the lowest" expands '__CUDA_ARCH__' '860' -arch=sm_90 -arch=compute_86
check "the host's macros" expands 'X _REENTRANT' '2 1' -Xcompiler '-DX=2 -pthread'
check "our headers win over a toolkit's" expands '#include <cuda_runtime.h>\nCUDART_VERSION' 12040 -I"$BUILD/include"
check "tokens that would merge are kept apart" expands '#define N -\n#define I(x) x\n-N I(1)I(2) a>>b' '- - 1 2 a>>b'

# refuses PATTERN ARGUMENT...
refuses() {
    pattern=$1
    shift
    echo old >out
    "$barracuda" "$@" 2>errors
    test $? = 1 && cat errors && grep -q -- "$pattern" errors && test "$(cat out)" = old
}
check "an unknown option" refuses "unknown option '--frobnicate'" --frobnicate k.cu
check "a missing value" refuses "-o needs a value" k.cu -o
check "an unknown processor" refuses "choices are gfx1100" --gfx900 k.cu
check "a bad register count" refuses "from 16 to 256" --max-vgprs 3 k.cu
check "two kinds of output" refuses "another kind of output" --ir -c k.cu
check "NVIDIA's formats" refuses "does not provide nvcc's -optix-ir" -optix-ir k.cu
check "a missing input" refuses "cannot read 'absent.cu'" --amdgpu-bin absent.cu -o out
check "an output that is the input" refuses "would overwrite" --amdgpu-bin out -o ./out
check "an output in no folder" refuses "cannot write" --amdgpu-bin k.cu -o absent/out
echo '#include "self.cu"' >self.cu
check "a file that includes itself" refuses "^self.cu:1:2: error: .*too deeply" --amdgpu-bin self.cu -o out
echo '-optf loop' >loop
check "an options file that reads itself" refuses "too deeply" -optf loop
echo '#warning careful' >warns.cu
check "-Werror" refuses "^warns.cu:1:2: error: #warning careful" --amdgpu-bin -Werror all-warnings warns.cu -o out
is_hushed() {
    "$barracuda" --pp warns.cu 2>&1 | grep careful && test -z "$("$barracuda" --pp -w warns.cu 2>&1)"
}
check "-w" is_hushed

prints() {
    pattern=$1
    shift
    "$barracuda" "$@" k.cu >printed 2>&1 && grep -q -- "$pattern" printed
}
lacks() {
    ! prints "$@" && test -s printed && ! grep -q error printed
}
check "--lex" prints '^k.cu:1:17	identifier	k$' --lex
check "--parse" prints threadIdx\\\|thread_id --parse
check "--sema" prints 'float' --sema
check "--ir" prints ' fma ' --ir
check "-fmad=false" lacks ' fma ' --ir -fmad=false
echo '__global__ void divide(float *x) { *x /= x[1]; }' >>k.cu
check "--use_fast_math" lacks ' fdiv ' --ir --use_fast_math
check "-prec-div=true overrides it" prints ' fdiv ' --ir -prec-div=true --use_fast_math
check "-G" prints alloca --ir -G -O3
check "--amdgpu" prints gfx1201 --amdgpu --offload-arch=gfx1201
check "-Xptxas -v" prints '_Z1kPf on gfx1151: [0-9]* VGPRs' --amdgpu-bin --gfx1151 -Xptxas -v
check "--time-passes" prints 'ms  total' --amdgpu-bin --time-passes

echo '__global__ void __maxnreg__(32) limited(int *x) { *x = 1; }' >>k.cu
check "__maxnreg__ is accepted" prints '^kernel .*limited' --ir

same_bytes() {
    BARRACUDA_ARCH=gfx1200 "$barracuda" --amdgpu-bin k.cu && "$barracuda" --ir --gfx1200 k.cu -o k.ir &&
        "$barracuda" --amdgpu-bin --gfx1200 k.cu -o - | cmp - k.hsaco && "$barracuda" --amdgpu-bin --verify k.ir
}
check "equal input gives equal bytes, and IR reads back" same_bytes

writes_rule() {
    "$barracuda" --amdgpu-bin -include guarded.h -D guarded= -MMD k.cu -o one/k.hsaco &&
        test "$(tr -d '\\\n' <one/k.d)" = 'one/k.hsaco: k.cu  guarded.h'
}
check "a code object's make rule" writes_rule
