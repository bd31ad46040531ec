# Listing, printing, disabling, timing and running single passes.
. tests/support/check.sh
export BARRACUDA_ARCH=gfx1100
project=$PWD
cp tests/programs/cases/kernel-sgemm-tiled.cu "$work/k.cu"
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

summaries_match_passes() {
    sed -n 's/^SUMMARY("\(.*\)",$/\1/p' "$project/src/explain/summaries.def" | sort >summarised
    echo "$all" | sort | diff - summarised
}
check "each summary is of one pass" summaries_match_passes

times_every_pass() {
    "$barracuda" --amdgpu-bin --verify --time-passes k.cu 2>times || return
    for pass in $all; do grep " ms  $pass\$" times || return; done
}
check "every pass is timed" times_every_pass

prints_every_pass() {
    for pass in $all; do
        "$barracuda" --amdgpu-bin --verify --dump-after="$pass" k.cu -o dumped.hsaco 2>dump && cmp dumped.hsaco k.hsaco &&
            grep -Eq "^; (after $pass\$|$pass changed nothing in )" dump && ! grep '^; ' dump | grep -v "$pass" || return
    done
}
check "every pass can be printed, which changes nothing" prints_every_pass

last_dump_is_the_assembly() {
    "$barracuda" --amdgpu --dump-after=all k.cu 2>dump | sed -n '/^_Z.*:$/,/s_endpgm/p' | sed '/s_endpgm/q' >assembly
    sed '1,/^; after assemble/d' dump | diff - assembly
}
check "the last dump is the assembly" last_dump_is_the_assembly

# removes PASS PATTERN: the assembly has the pattern only with the pass.
removes() {
    "$barracuda" --amdgpu k.cu | grep -q "$2" && "$barracuda" --amdgpu --disable-pass="$1" k.cu >without && ! grep "$2" without
}
check "disabling a pass over the IR" removes contract v_fma
check "disabling a pass over machine IR" removes pair-shared _2addr
check "disabling a pass of emission" removes delays s_delay_alu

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
