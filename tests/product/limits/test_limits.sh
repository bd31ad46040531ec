# Below each limit of docs/limits.md a program gives the right value, and past it an error at its line.
. tests/support/check.sh
. tests/product/limits/cap.sh
export BARRACUDA_DEVICE=sim
shapes=$PWD/tests/product/limits/shapes.awk
cd "$work" || exit

if can_cap_memory 2000000; then
    memory_cap=2000000
fi

# compile SHAPE SIZE [FLAG]...
compile() {
    awk -v shape="$1" -v n="$2" -f "$shapes" >big.cu || return
    shift 2
    (
        [ -z "${memory_cap-}" ] || ulimit -v "$memory_cap"
        "$barracuda" --amdgpu-bin big.cu -o big.hsaco "$@"
    )
}

works() {
    compile "$@" && "$BUILD/bin/barracuda-run" big.hsaco k i32x2:1 >result && cat result && grep -q "^1: $2 1\$" result
}

is_refused() {
    compile "$1" "$2" ${4-} 2>errors
    status=$?
    cut -c 1-200 errors
    [ $status -eq 1 ] && grep -q "^big.cu:[0-9]*:[0-9]*: " errors && grep -Eq "(error|note): .*$3" errors
}

# A dash stands for a size that there is no need to try.
while read -r shape below past message; do
    [ "$below" = - ] || check "$shape: $below work" works "$shape" "$below"
    [ "$past" = - ] || check "$shape: $past are refused" is_refused "$shape" "$past" "$message"
done <<'END'
includes              199      201         limit is 200
include-doubling      8        30          limit is 262144
conditions            5000     -
condition-parentheses 900      5000        too much nesting
macro-chain           5000     -
macro-arguments       500      600         limit is 512
macro-doubling        12       60          limit is 16777216
paste-doubling        15       60          limit is 65536
blocks                2000     5000        more than 2048 deep
ifs                   500      3000        more than 2048 deep
else-ifs              2000     3000        more than 2048 deep
parentheses           2000     5000        more than 2048 deep
signs                 2000     5000        more than 2048 deep
casts                 2000     5000        more than 2048 deep
calls                 2000     5000        more than 2048 deep
subscripts            500      5000        more than 2048 deep
assignments           2000     5000        more than 2048 deep
conditionals          2000     5000        more than 2048 deep
lambdas               200      3000        more than 2048 deep
declarators           2000     5000        more than 2048 deep
dimensions            2000     5000        more than 2048 deep
initialisers          2000     5000        more than 2048 deep
braces                2000     5000        more than 2048 deep
namespaces            2000     5000        more than 2048 deep
linkages              2000     5000        more than 2048 deep
template-arguments    2000     5000        more than 2048 deep
constant-chain        2000     3000        ends a chain of .* constants or functions
constant-call-chain   500      3000        ends a chain of .* constants or functions
call-arguments        10000    -
wrong-arguments       -        10000       int, and 9969 more\)'$
signature-doubling    -        15          and 1 more
signature-doubling    -        60          limit is 262144
field-doubling        12       60          limit is 1048576
base-doubling         10       60          limit is 4096
default-doubling      12       60          limit is 1048576
member-pointers       99999999 -
template-parameters   64       65          at most 64 parameters
loops                 100      513         limit is 512
sums                  8000     9000        at most 8192 operators
nested-sums           -        9           limit is 65536
ands                  2000     9000        at most 8192 operators
commas                2000     9000        at most 8192 operators
members               4000     5000        at most 8192 operators
cases                 1000     -
stacked-cases         5000     65537       limit is 65536
pointers              2000     5000        limit is 2048
typedefs              2000     5000        limit is 2048
classes               500      -
bases                 2000     3000        limit is 2048
fields                2000     3000        limit is 2048
class-templates       250      300         more than 256 deep
function-templates    250      300         more than 256 deep
instances             50       520         limit is 262144
type-doubling         60       -
call-doubling         24       -
packs                 2000     9000        limit is 8192
constant-calls        500      600         limit of 512
constant-depth        5        500         limit of 65536
constant-steps        100000   100000000   limit of 33554432 steps
constant-memory       1000000  2000000000  limit of 512 MiB
call-chain            2000     -
arguments             32764    32765       more than 32764 bytes
arguments             -        2000000000  more than 32764 bytes
shared                65536    65537       a block can have 65536
shared                -        4294967300  a block can have 65536
local                 262000   262113      262112 bytes of local memory
local                 -        4294967300  too large
zeroed-local          262000   2000000000  262112 bytes of local memory
device                20000000 -
initialised           2000000  134217729   more than 128 MiB
table                 30000    -
byte-table            4000000  -
variables             500      -
END

check "alternatives: 10 work" works alternatives 10 -std=c++20
check "alternatives: 30 are refused" is_refused alternatives 30 "limit is 65536" -std=c++20

# The loop and the condition around these statements each span more than the 128 KiB that a branch can reach.
long_branches() {
    works statements 6000 "$@" && [ "$(wc -c <big.hsaco)" -gt 140000 ]
}
check "long branches" long_branches --gfx1100
check "long branches on GFX12, unoptimised" long_branches --gfx1200 -G

huge_file() {
    dd if=/dev/null of=huge.cu bs=1048576 seek=1024 2>/dev/null && ! "$barracuda" --amdgpu-bin huge.cu 2>errors &&
        grep "cannot read 'huge.cu': File too large" errors
}
check "a file of 1 GiB is refused" huge_file
