# What -lineinfo writes, and that it changes nothing else.
. tests/support/check.sh
. tests/support/llvm.sh
describe=$BUILD/tests/unit/target/debug/describe
notes=tests/unit/target/debug/notes.cu

# compile OUTPUT ARGUMENT...
compile() {
    output=$work/$1
    shift
    rm -f "$output"
    "$barracuda" --amdgpu-bin -w "$@" -o "$output" && test -s "$output"
}

# notes_are_right PROCESSOR FILE
notes_are_right() {
    awk -F '//= ' 'NF > 1 { for (n = split($2, notes, "; "); n; n--) print NR ": " notes[n] }
                   END { print "0: rejoin" }' $notes | sort >"$work/wanted"
    "$describe" notes "$@" | sort | diff "$work/wanted" -
}

check "the notes compile for two processors" compile bundle --verify -lineinfo --gfx1100 --gfx1200 $notes
for processor in gfx1100 gfx1200; do
    check "the notes on $processor" notes_are_right $processor "$work/bundle"
done

# The second object of a bundle is made by way of IR text.
is_as_if_alone() {
    compile alone --generate-line-info --gfx1200 $notes && "$describe" text gfx1200 "$work/alone" >"$work/wanted" &&
        "$describe" text gfx1200 "$work/bundle" | diff "$work/wanted" -
}
check "a bundle's frames are those of a single object" is_as_if_alone

cat >"$work/chain.cu" <<'END'
__device__ void bump(int *p) { *p = __syncthreads_count(*p); }
#define TWICE(call) call; call
__global__ void k(int *p)
{
    TWICE(bump(p));
#line 70 "other.cu"
    p[1] = 5;
}
END

# has_frames FILE
has_frames() {
    "$describe" text gfx1100 "$1" >"$work/frames" && cat "$work/frames" &&
        grep -q '^__syncthreads_count@library/threads.h:[0-9]* bump@chain.cu:1 k@chain.cu:5 ' "$work/frames" &&
        grep -qxF 'bump@chain.cu:1 k@chain.cu:5 37|__device__ void bump(int *p) { *p = __syncthreads_count(*p); }' "$work/frames" &&
        grep -qxF 'k@other.cu:70 10|    p[1] = 5;' "$work/frames"
}

# gives_frames FLAG
gives_frames() {
    compile chain --gfx1100 "$1" "$work/chain.cu" && has_frames "$work/chain"
}
check "-lineinfo records inlined calls, macro uses and #line" gives_frames -lineinfo
check "so does -g" gives_frames -g

names_calls_unoptimised() {
    compile chain --gfx1100 -G "$work/chain.cu" && "$describe" text gfx1100 "$work/chain" | grep '^__syncthreads_count@.* bump@chain.cu:1 [0-9]*|'
}
check "-G describes the functions that it does not inline" names_calls_unoptimised

lists_lines() {
    "$barracuda" --amdgpu -lineinfo "$work/chain.cu" | grep '^    ; .*cu:\|threads.h' | sed 's|.*[ /]||' | sort -u | xargs |
        grep -x 'chain.cu:1 chain.cu:3 \(chain.cu:5 \)*other.cu:70'
}
check "--amdgpu names the user's lines" lists_lines

survives_text() {
    "$barracuda" --ir -lineinfo "$work/chain.cu" -o "$work/chain.ir" && compile chain --gfx1100 "$work/chain.ir" &&
        has_frames "$work/chain"
}
check "inlined calls survive IR text" survives_text

# refuses DIRECTIVES MESSAGE
refuses() {
    printf 'ir 1 lineinfo\nat 0 = "k.cu" 1 "text"\n%b\n' "$1" >"$work/bad.ir"
    ! "$barracuda" --ir "$work/bad.ir" 2>"$work/errors" && grep "$2" "$work/errors"
}
check "IR text cannot use a place before its definition" refuses 'at 1 = 0 in "f" from 1' 'place 1 is not defined yet'
check "or number one out of turn" refuses 'at 2 = 0 + 1' 'place 2 is not defined yet'
check "or go past the end of a line" refuses 'at 1 = 0 + 5' 'at most 4'
check "or add to a column" refuses 'at 1 = 0 + 3\nat 2 = 1 + 3' 'only the start of a line'
check "or double its inlined calls without end" refuses \
    "$(awk 'BEGIN { for (i = 0; i < 40; i++) print "at " i + 1 " = " i " in \"f\" from " i }')" 'at most 16384 inlined calls'

# holds_up PROCESSOR CASE FLAG...
holds_up() {
    processor=$1
    shift
    compile plain "--$processor" "$@" && compile noted "--$processor" -lineinfo "$@" &&
        "$describe" audit "$processor" "$work/noted" "$work/plain"
}

every_case_holds_up() {
    set -- gfx1100 gfx1200
    for case in tests/programs/cases/*.cu; do
        holds_up "$1" "$case" || { echo "in $case on $1" && return 1; }
        set -- "$2" "$1"
    done
}
check "in every case, each instruction has a line, each access a note, and the code is the same" every_case_holds_up
check "so it is with calls, unoptimised" holds_up gfx1100 tests/programs/cases/flow-calls-with-many-arguments.cu -O0

notes_own_moves() {
    for case in pressure-uniform-values pressure-vector-values flow-calls-with-many-arguments; do
        holds_up gfx1200 tests/programs/cases/$case.cu --max-vgprs 32 && "$describe" notes gfx1200 "$work/noted" || return 1
    done >"$work/moves"
    grep -q ' spill ' "$work/moves" && grep -q ' reload ' "$work/moves" && grep -q ' frame ' "$work/moves"
}
check "spills, reloads and frames have notes" notes_own_moves

check "code that keeps its masks in registers still runs" sh tests/programs/cases/run.sh -f -lineinfo warp-divergent-masks 'groups-*'

if command -v c++ >/dev/null; then
    links() {
        cd "$work" && printf '__device__ void bump(int *p) { *p = __syncthreads_count(*p); }\n' >callee.cu &&
            printf '__device__ void bump(int *);\n__global__ void k(int *p) { bump(p); }\n' >caller.cu &&
            "$barracuda" -dc -lineinfo callee.cu && "$barracuda" -dc caller.cu && rm callee.cu &&
            "$barracuda" -dlink --gfx1100 --gfx1200 callee.o caller.o -o linked.o &&
            "$describe" text gfx1200 linked.o >frames && cat frames &&
            grep -q '^__syncthreads_count@library/threads.h:[0-9]* bump@callee.cu:1 k@caller.cu:2 ' frames &&
            grep -q '^bump@callee.cu:1 k@caller.cu:2 37|__device__ void bump' frames && grep -qx 'k@caller.cu:2 0|' frames
    }
    check "a device link keeps the text of the objects that have any, and the lines of the rest" links
else
    skip "a device link keeps line information" 'apt-get install g++'
fi

# llvm_agrees PROCESSOR CASE
llvm_agrees() {
    suffix=${llvm_objdump#llvm-objdump}
    compile noted "--$1" -lineinfo "$2" && "llvm-dwarfdump$suffix" --verify "$work/noted" &&
        "$describe" frames "$1" "$work/noted" >"$work/wanted" &&
        grep '^0x' "$work/wanted" |
        "llvm-symbolizer$suffix" --inlines --addresses --functions=short --obj="$work/noted" | diff "$work/wanted" -
}

shows_source() {
    "$llvm_objdump" -S "$BUILD/tests/unit/target/debug/notes.hsaco" 2>/dev/null | grep -A8 '^; *v\[threadIdx.x\] = 2;' | grep global_store_b32
}

if [ -n "$llvm_objdump" ]; then
    check "LLVM reads the same frames from the DWARF" llvm_agrees gfx1100 tests/programs/cases/cub-reduce-scan.cu
    check "also with calls" llvm_agrees gfx1200 tests/programs/cases/flow-recursion.cu
    check "llvm-objdump -S shows the source" shows_source
else
    skip "LLVM reads the DWARF" "$llvm_remedy"
fi

without_functions() {
    echo '__device__ int lonely;' >"$work/data.cu"
    holds_up gfx1100 "$work/data.cu"
}
check "a file without kernels" without_functions
