#!/bin/sh
# fft_traffic.sh PROGRAM LENGTH:TYPE...: how many times cuFFT moves its array to or from global memory, as modelled by
# the profiler. One read and one write make 2.00. PROGRAM is built from fft_traffic.cu.
set -eu
program=$1
shift
for case; do
    size=$(BARRACUDA_DEVICE=sim BARRACUDA_PROFILE=json:$program.json "$program" "${case%:*}" "${case#*:}")
    tr ',' '\n' <"$program.json" | awk -F : -v size="$size" -v name="$case" '
        /"launches"/ { launches += $2; is_total = 1 }
        /"global_bytes"/ && is_total { bytes += $2; is_total = 0 }
        END { printf "FFT of %s, modelled: %d launches move the array %.2f times\n", name, launches, bytes / size }'
done
