# steps.sh STEM FLAGS STEP...: the steps that hunt takes with STEM.cu. What the last one printed is in STEM.log.
# $REFERENCE_FLAGS goes to the host compiler, and $COMPILER can name another than barracuda.
stem=$1
flags=$2
shift 2
build=${BUILD:-build}
export BARRACUDA_DEVICE="${BARRACUDA_DEVICE:-sim}"

# Limits processor time, so that a busy machine does not look like an endless loop.
limited() (
    ulimit -t "$1" && ulimit -c 0 && shift && exec "$@"
)

for step; do
    case $step in
    reference)
        ${CC:-cc} -w -ffp-contract=off -fno-strict-aliasing -fno-builtin ${REFERENCE_FLAGS:-} -include tests/random/host/cuda.h \
            -x c "$stem.cu" -x none "$build/obj/tests/random/host/main.o" -lm -o "$stem.host" &&
            limited 10 "$stem.host" "$stem.cu" >"$stem.expected" || exit 10
        ;;
    compile)
        limited 20 ${COMPILER:-"$build/bin/barracuda" --amdgpu-bin --verify} $flags "$stem.cu" -o "$stem.hsaco"
        case $? in 0) ;; 1) exit 11 ;; *) exit 12 ;; esac
        ;;
    compare) limited 3 "$build/tests/cases/run_case" "$stem.cu" "$stem.hsaco" || exit 13 ;;
    clean) rm -f "$stem.cu" "$stem.expected" "$stem.host" "$stem.hsaco" "$stem.log" ;;
    esac >"$stem.log" 2>&1
done
