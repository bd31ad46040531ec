#!/bin/sh
# Prints how compile time and memory grow when a file has ten times the code, for several shapes of code.
# Needs GNU time. The first argument is the number of pieces in the smaller file.
set -eu
small=${1:-200}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# write SHAPE COUNT
write() {
    awk -v shape="$1" -v count="$2" 'BEGIN {
        piece["straight"] = "s = s * x[t + @] + y[t]; y[t + @] = s;"
        piece["branches"] = "if (s > @) { s = s * x[t + @]; y[t + @] = s; } else s += 2;"
        piece["returns"] = "if (s == @) return; s = s * x[t + @] + 1;"
        piece["loops"] = "for (int i = t; i < n + @; i += 32) s += x[i];"
        piece["calls"] = "s = step(s, x + t + @);"
        piece["cases"] = "case @: s = s * x[t + @] + @; break;"
        piece["kernels"] = "for (int i = t; i < n; i += 32) if (x[i] > @) s += x[i];"
        head = "(const float *x, float *y, int n) { int t = threadIdx.x; float s = x[t];"
        print "__device__ float step(float s, const float *p) { return s > *p ? s * p[1] : s + p[2]; }"
        if (shape != "kernels") print "__global__ void k" head (shape == "cases" ? " switch (n) {" : "")
        for (i = 0; i < count; i++) {
            text = piece[shape]
            gsub(/@/, i, text)
            print shape == "kernels" ? "__global__ void k" i head text " y[t] = s; }" : text
        }
        if (shape != "kernels") print (shape == "cases" ? "}" : "") " y[t] = s; }"
    }' >"$work/k.cu"
}

# measure RUNS: the processor seconds of one compilation, and its peak kilobytes.
measure() {
    command time -f '%U %S %M' -o "$work/time" sh -c 'for _ in $(seq "$1"); do "$2" --amdgpu-bin --gfx1100 "$3" -o "$3.out" || exit; done' \
        sh "$1" "${BUILD:-build}/bin/barracuda" "$work/k.cu"
    awk -v runs="$1" '{ print ($1 + $2) / runs, $3 }' "$work/time"
}

printf '%-10s %10s %10s %7s %9s %9s %7s\n' shape "ms" "ms x10" ratio "MB" "MB x10" ratio
for shape in straight branches returns loops calls cases kernels; do
    write $shape "$small"
    before=$(measure 10)
    write $shape $((10 * small))
    echo "$shape $before $(measure 2)" |
        awk '{ printf "%-10s %10.1f %10.1f %7.1f %9.1f %9.1f %7.1f\n", $1, $2 * 1000, $4 * 1000, $4 / $2, $3 / 1024, $5 / 1024, $5 / $3 }'
done
