# Layout, virtual bases, wide constants and kernel names, against the host's C++ compiler on generated
# declarations. SEEDS widens the search.
. tests/support/check.sh
cxx=${CXX:-c++}

generate() {
    awk -v seed="$2" -f tests/unit/front/lower/random.awk -f "tests/unit/front/lower/$1.awk" >"$work/$1.cu"
}

# same_results GENERATOR SEED
same_results() {
    generate "$1" "$2"
    sh tests/unit/front/lower/on_host.sh "$work/$1.cu" -fno-strict-aliasing >"$work/$1.expected" &&
        sh tests/programs/cases/run.sh -a gfx1100 "$work/$1.cu"
}

kernel_names() {
    grep -o '_Z[A-Za-z0-9_]*k[0-9][A-Za-z0-9_]*' | sort -u
}

same_names() {
    generate kernels "$1"
    "$cxx" -std=c++17 -D__global__= -x c++ -S "$work/kernels.cu" -o - | kernel_names >"$work/theirs"
    sed -n 's/^auto .* = &\(.*\);$/--instantiate\n\1/p' "$work/kernels.cu" | tr '\n' '\0' |
        xargs -0 "$barracuda" --ir -O0 "$work/kernels.cu" | kernel_names >"$work/ours"
    [ "$(wc -l <"$work/theirs")" -eq 100 ] && diff "$work/theirs" "$work/ours"
}

has_nvccs_name() {
    "$barracuda" --ir -O0 --instantiate "$1" tests/unit/front/lower/dependent_names.cu | grep '^kernel' >"$work/kernel"
    cat "$work/kernel"
    grep -qF "@$2(" "$work/kernel"
}

sed -n 's|^// \(.*\) is \(_Z.*\)|\2 \1|p' tests/unit/front/lower/dependent_names.cu | while read -r name instance; do
    check "$instance has nvcc's name" has_nvccs_name "$instance" "$name"
done

if ! command -v "$cxx" >/dev/null; then
    skip "layout and names equal the host compiler's" "apt-get install g++"
    exit
fi
# With a few seeds, such as 2, g++ fails to substitute a template template parameter. nvcc does, and so do we.
for seed in ${SEEDS:-1 3 29}; do
    check "layout equals the host compiler's, seed $seed" same_results classes "$seed"
    check "virtual bases behave as with the host compiler, seed $seed" same_results hierarchies "$seed"
    check "wide constants equal the host compiler's, seed $seed" same_results wide "$seed"
    check "kernel names equal the host compiler's, seed $seed" same_names "$seed"
done
