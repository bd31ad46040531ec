# Listing, printing, disabling, timing and running single passes.
. tests/support/check.sh
export BARRACUDA_ARCH=gfx1100
project=$PWD
cp tests/programs/cases/kernel-sgemm-tiled.cu "$work/k.cu"
# Only a recursive function gives tail-calls a turn.
echo '__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
__global__ void reduce(int *x) { x[0] = gcd(x[0], x[1]); }' >"$work/recursive.cu"
cat "$work/k.cu" "$work/recursive.cu" >"$work/both.cu"
cd "$work" || exit
"$barracuda" --list-passes >list
all=$(sed -n 's/^[* ] \([a-z][-a-z0-9]*\) .*/\1/p' list)
optional=$(sed -n 's/^\* \([a-z][-a-z0-9]*\) .*/\1/p' list)
on_ir=$(sed -n '/^Optimiser/,/^Machine IR/s/^[* ] \([a-z][-a-z0-9]*\) .*/\1/p' list)

has_two_sentences_each() {
    awk 'function finish() { if (name && gsub(/\.( |$)/, "", text) != 2) { print name; failed = 1 } }
         /^[* ] [a-z]/ { finish(); name = substr($0, 3, 18); text = "" }
         /^[* ] / { text = text substr($0, 20) }
         END { finish(); exit failed || !name }' list
}
check "each pass has two sentences" has_two_sentences_each

has_the_main_passes() {
    for pass in lowering inline mem2reg split simplify select assemble; do echo "$all" | grep -x "$pass" || return; done
    test -z "$(echo "$all" | sort | uniq -d)"
}
check "each pass is listed once" has_the_main_passes

times_every_pass() {
    "$barracuda" --amdgpu-bin --verify --time-passes both.cu 2>times && test -n "$all" || return
    for pass in $all; do grep " ms  $pass\$" times || return; done
}
check "every pass is timed" times_every_pass

prints_every_pass() {
    test -n "$all" || return
    for pass in $all; do
        "$barracuda" --amdgpu-bin --verify --dump-after="$pass" both.cu -o dumped.hsaco 2>dump && cmp dumped.hsaco both.hsaco &&
            grep -Eq "^; (after $pass\$|$pass changed nothing in )" dump && ! grep '^; ' dump | grep -v "$pass" || return
    done
}
check "every pass can be printed, which changes nothing" prints_every_pass

last_dump_is_the_assembly() {
    "$barracuda" --amdgpu --dump-after=all k.cu 2>dump | sed -n '/^_Z.*:$/,/s_endpgm/p' | sed '/s_endpgm/q' >assembly
    grep -q s_endpgm assembly && sed '1,/^; after assemble/d' dump | diff - assembly
}
check "the last dump is the assembly" last_dump_is_the_assembly

# removes PASS PATTERN: the assembly has the pattern only with the pass.
removes() {
    "$barracuda" --amdgpu k.cu | grep -q "$2" && "$barracuda" --amdgpu --disable-pass="$1" k.cu >without && ! grep "$2" without
}
check "disabling a pass over the IR" removes contract v_fma
check "disabling a pass over machine IR" removes pair-shared _2addr
check "disabling a pass of emission" removes delays s_delay_alu

cat >locals.cu <<'END'
struct Pair { int a, b; };
__global__ void k(int *out, int x, int n)
{
    Pair p = {0, 1};
    for (int i = 0; i < n; i++)
        p = {p.b, p.a + p.b};
    out[0] = p.a;
    out[1] = (x + 0) * 1 + (x - x);
}
END
# keeps PASS PATTERN: the IR has the pattern only without the pass, and the answers are right either way.
keeps() {
    "$barracuda" --ir locals.cu >with && ! grep "$2" with && "$barracuda" --ir --disable-pass="$1" locals.cu | grep "$2" &&
        "$barracuda" --amdgpu-bin --verify --disable-pass="$1" locals.cu &&
        "$BUILD/bin/barracuda-run" locals.hsaco k i32x2 i32:7 i32:10 | grep ': 55 7$'
}
check "without mem2reg, locals stay in memory" keeps mem2reg ' alloca '
check "without split, a struct stays in memory" keeps split ' alloca '
check "without lift, which runs those two, likewise" keeps lift ' alloca '
check "without simplify, x - x stays" keeps simplify ' sub '

loops_only_with_tail_calls() {
    "$barracuda" --ir recursive.cu >with && grep ' phi ' with && ! grep ' call ' with &&
        "$barracuda" --ir --disable-pass=tail-calls recursive.cu | grep ' call '
}
check "without tail-calls, recursion stays" loops_only_with_tail_calls

builds_ssa_alone() {
    "$barracuda" --run-pass=mem2reg locals.cu >ssa && grep ' phi ' ssa && grep ' sub ' ssa && grep ' alloca ' ssa &&
        "$barracuda" --run-pass=split,mem2reg locals.cu >ssa && grep ' phi ' ssa && ! grep ' alloca ' ssa
}
check "mem2reg and split run alone" builds_ssa_alone

for pass in $optional "$(echo $optional | tr ' ' ,)"; do
    stays_right() {
        cd "$project" && sh tests/programs/cases/run.sh -a gfx1100 -f "--disable-pass=$pass" kernel-sgemm-tiled
    }
    check "the answers are right without $(echo "$pass" | sed 's/.*,.*/any optional pass/')" stays_right
done

# The result must verify, read back, and still give the right answers.
runs_alone() {
    "$barracuda" --run-pass="$1" --verify lowered.ir -o alone.ir && "$barracuda" --amdgpu-bin alone.ir &&
        BARRACUDA_DEVICE=sim "$BUILD/tests/programs/cases/run_case" "$project/tests/programs/cases/$name.cu" alone.hsaco
}
name=flow-switch
"$barracuda" --ir -O0 "$project/tests/programs/cases/$name.cu" -o lowered.ir
for pass in $on_ir; do
    check "$pass runs alone" runs_alone "$pass"
done

cat >small.ir <<'END'
ir 1
kernel void @k(ptr.global %p) external {
b0:
    %id = thread_id i32
    %unused = add i32 %id, 1
    %x = mul i32 %id, 8
    store %p, %x align 4
    return
unreached:
    jump -> unreached
}
END
only_that_runs() {
    "$barracuda" --run-pass=dead-code small.ir >one && grep ' mul ' one && ! grep ' add ' one &&
        "$barracuda" --run-pass=dead-code,simplify,divergence small.ir | grep ' shl .* divergent'
}
check "only the named passes run" only_that_runs

refuses() {
    pattern=$1
    shift
    "$barracuda" "$@" k.cu >output 2>errors
    test $? = 1 && cat errors && grep -q -- "$pattern" errors && ! test -s output
}
check "a misspelt pass" refuses "'scedule' is not a pass; did you mean 'schedule'?" --amdgpu --dump-after=scedule
check "part of a name" refuses "did you mean 'allocate-vgprs'?" --amdgpu --disable-pass=allocate
check "nothing like a pass" refuses "is not a pass; --list-passes" --run-pass=all
check "no pass at all" refuses "takes the name of a pass" --run-pass=,
check "disabling what is needed" refuses "cannot disable 'waits': .*correct code" --amdgpu --disable-pass=waits
check "disabling what is asked for" refuses "cannot disable 'cfg'" --run-pass=cfg --disable-pass=cfg
check "running a machine pass alone" refuses "cannot run only 'schedule': .*--dump-after" --run-pass=schedule
check "running lowering alone" refuses "cannot run only 'lowering'" --run-pass=lowering
check "running alone, for another output" refuses "another kind of output" --amdgpu --run-pass=cfg
check "printing what comes too late" refuses "cannot print after 'select'" --ir --dump-after=select
check "printing what -O0 leaves out" refuses "optimisation is off" --amdgpu -O0 --dump-after=pair
check "printing what is disabled" refuses "it is disabled" --amdgpu --dump-after=pair --disable-pass=pair
