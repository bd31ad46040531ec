#!/bin/sh
# Prints what the code for each benchmark kernel costs, read from its assembly. docs/performance.md explains the columns.
set -eu
printf 'case\tprocessor\tcycles\tloop_cycles\tload_waits\tvgprs\tscratch\n'
for source in tests/programs/cases/kernel-*.cu; do
    for processor in gfx1100 gfx1200; do
        echo "; case $(basename "$source" .cu) $processor"
        "${BUILD:-build}/bin/barracuda" --amdgpu "--$processor" "$source" || echo "; failed"
    done
done | awk -v OFS='\t' '
    function issue_cycles(name) {
        if (name ~ /^s_(wait|delay|clause|nop|code_end)/) return 0
        if (name ~ /^v_.*_f64/) return 16
        if (name ~ /^v_(rcp|rsq|sqrt|exp|log|sin|cos|mul_lo|mul_hi)_|^v_mad_(co_)?[iu]64/) return 4
        return name ~ /^v_.*64(_e32|_e64)?$/ && name !~ /32_e64$|16_e64$/ ? 2 : 1
    }
    function report(    i, cycles, loop_cycles) {
        for (i = 1; i <= count; i++) { cycles += cost[i]; loop_cycles += in_loop[i] * cost[i] }
        if (name && !(cycles && vgprs)) failed = 1
        if (name) print name, processor, cycles, loop_cycles, waits, vgprs, scratch
        count = waits = vgprs = scratch = loading = 0
        split("", labels)
    }
    /^; failed/ { failed = 1 }
    /^; case / { report(); name = $3; processor = $4 }
    /^\.L.*:$/ { labels[substr($1, 1, length($1) - 1)] = count + 1 }
    $3 == "VGPRs," && $2 > vgprs { vgprs = $2 }
    /^    [a-z]/ {
        cost[++count] = issue_cycles($1); in_loop[count] = 0
        if ($1 ~ /branch/ && $2 in labels) for (i = labels[$2]; i <= count; i++) in_loop[i] = 1
        if ($1 ~ /^(global|flat|scratch)_load/) loading = 1
        if (loading && /vmcnt|loadcnt/) { waits++; loading = 0 }
        if ($1 ~ /^scratch_/) scratch++
    }
    END { report(); exit failed }'
