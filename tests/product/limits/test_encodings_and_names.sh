# Files as people save them give the same bytes as clean ones.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim LC_ALL=C
cd "$work" || exit

cat >clean.cu <<'END'
// COMMENT
#include "scale.h"
#define TWICE(x) \
    ((x) + (x)) /* COMMENT */
__global__ void k(int *p) { p[0] = TWICE(p[0]) * SCALE + sizeof R"(
)" + __LINE__; }
int main()
{
    int *p;
    cudaMallocManaged(&p, sizeof *p);
    *p = 1;
    k<<<1, 1>>>(p);
    return cudaDeviceSynchronize() || *p != 28 || __LINE__ != 13;
}
END
printf '#pragma once // COMMENT\n#define SCALE \\\n    10\n' >scale.h
"$barracuda" --amdgpu-bin clean.cu -o clean.hsaco

crlf() { sed "s/\$/$(printf '\r')/"; }
cr() { tr '\n' '\r'; }
marked() { printf '\357\273\277' && cat; }
bare_utf16() { printf "$(od -An -v -to1 | sed 's/ \([0-7]*\)/\\\1\\000/g' | tr -d '\n')"; }
utf16() { printf '\377\376' && crlf | bare_utf16; }
big_endian_utf16() { utf16 | dd conv=swab 2>/dev/null; }
latin1() { sed "s/COMMENT/$(printf 'caf\351 \240\223')/"; }
gbk() { sed "s/COMMENT/$(printf '\326\320\316\304\201\100')/"; }
no_last_newline() { printf %s "$(cat)"; }
blanks_after_backslash() { sed "s/\\\\\$/& $(printf '\t')/" | crlf; }

gives_same_bytes() {
    mkdir "$1" && "$1" <clean.cu >"$1/clean.cu" && "$1" <scale.h >"$1/scale.h" && ! cmp -s scale.h "$1/scale.h" &&
        "$barracuda" --amdgpu-bin "$1/clean.cu" -o "$1.hsaco" && cmp clean.hsaco "$1.hsaco"
}
for form in crlf cr marked utf16 big_endian_utf16 bare_utf16 latin1 gbk no_last_newline blanks_after_backslash; do
    check "the same code object from a file saved as $form" gives_same_bytes $form
done

utf16_strings() {
    { printf '\377\376' && printf '"' | bare_utf16 && printf '\351\000\055\116\075\330\000\336' &&
        printf '"' | bare_utf16; } >strings.cu
    "$barracuda" --lex strings.cu | grep "$(printf '"\303\251\344\270\255\360\237\230\200"')"
}
check "UTF-16 strings keep their characters" utf16_strings

# names MESSAGE FORMAT: the file that printf makes of FORMAT gets this error.
names() {
    printf "$2\n" >pasted.cu
    ! "$barracuda" --amdgpu-bin pasted.cu 2>errors && cat errors && head -n 1 errors | grep -F "pasted.cu:$1"
}
check "curly quotes" names '1:12: error: curly quote (U+201C)' 'char s[] = \342\200\234a\342\200\235;'
check "curly single quotes" names '1:10: error: curly quote (U+2018)' 'char c = \342\200\230a\342\200\231;'
check "curly quotes in Windows-1252" names '1:12: error: curly quote (U+201C)' 'char s[] = \223a\224;'
check "curly quotes around a header" names '1:10: error: curly quote' '#include \342\200\234scale.h\342\200\235'
check "a no-break space" names '1:4: error: no-break space (U+00A0)' 'int\302\240x;'
check "a no-break space in Latin-1" names '1:10: error: no-break space' 'int x = 1\240;'
check "a no-break space after a directive" names '1:8: error: no-break space' '#define\302\240X 1'
check "a no-break space after a macro's name" names '1:10: error: no-break space' '#define X\302\2401'
check "a dash from a macro" names '2:9: error: dash (U+2013)' '#define X \342\200\2231\nint x = X;'
check "colour codes from a terminal" names "1:1: error: the start of a terminal's colour code" '\033[1mint x;'
check "the end-of-file mark of DOS" names '1:7: error: control character (U+001A)' 'int x;\032'
check "a full-width semicolon" names '1:6: error: full-width punctuation (U+FF1B)' 'int x\357\274\233'

allowed_elsewhere() {
    quote=$(printf '\342\200\234\302\240')
    printf '// %s\n#if 0\n%s\n#endif\n#pragma region %s\nchar s[] = "%s";\nint voil\303\240;\n' \
        "$quote" "$quote" "$quote" "$quote" >fine.cu && "$barracuda" --amdgpu-bin fine.cu
}
check "comments and strings may hold them, and names may hold accents" allowed_elsewhere

if ! command -v c++ >/dev/null; then
    skip "whole programs from such files" "apt-get install g++"
    exit
fi

# The host compiler, the assembler and make each have to read these paths.
awkward_paths() {
    folder=$(printf 'mes donn\303\251es')
    mkdir "$folder" "$folder/t m p" && utf16 <clean.cu >"$folder/a b.cu" && cr <scale.h | marked >"$folder/scale.h" &&
        TMPDIR="$work/$folder/t m p" "$barracuda" -MMD -MF rule "$folder/a b.cu" -o "$folder/a b" && "./$folder/a b" &&
        printf 'mes\\ donn\303\251es/a\\ b:\n\t@false\n' >>rule && cat rule && MAKEFLAGS= make -q -f rule &&
        touch -t 203701010000 "$folder/a b.cu" && { MAKEFLAGS= make -q -f rule; [ $? -eq 1 ]; } && rmdir "$folder/t m p"
}
check "a program in UTF-16, with spaces and accents in every path, runs and has a right depfile" awkward_paths

# Each header is reached in another way, and one of them twice.
utf16_everywhere() {
    mkdir all all/sub all/inc && cd all && utf16 <../clean.cu >a.cu && utf16 <../scale.h >sub/ten.h &&
        printf '#include "sub/ten.h"\n#include <angle.h>\n' >scale.h &&
        printf '#include "../sub/ten.h"\nstatic_assert(sizeof R"(\n#include "../scale.h"\n)" == 24, "");\n' >inc/angle.h &&
        echo '#define FORCED 1' | big_endian_utf16 >forced.h && echo 'extern int value;' | utf16 >host.h &&
        printf '#include "host.h"\nint value = FORCED;\n' | utf16 >b.c &&
        printf '#include "host.h"\nstatic_assert(__LINE__ == 2 && sizeof __FILE__ == 6, "");\nint *p = &value;' >c.cpp &&
        "$barracuda" -Iinc -include forced.h a.cu b.c c.cpp -o all && ./all &&
        "$barracuda" -Iinc -c -MMD -MP a.cu && "$barracuda" -MM c.cpp >>a.d && cat a.d && ! grep utf8 a.d &&
        grep -q '^sub/ten.h:' a.d && grep -q ' host.h' a.d
}
check "headers and C and C++ files in UTF-16" utf16_everywhere

refused_with() {
    ! "$barracuda" -c "$2" 2>errors && grep -a "$1" errors
}
printf '#define NAME "utf16/scale.h"\n#include NAME\n' >computed.cu
printf '#ifndef __CUDA_ARCH__\n#include "utf16/scale.h" /* for the\nhost */\n#endif\n' >host_only.cu
for file in computed.cu host_only.cu; do
    { cat $file && printf '#ifndef __CUDA_ARCH__\nint scale = SCALE;\n#endif\n'; } >uses.cu
    check "a header in UTF-16 is found, from $file" "$barracuda" -w -c uses.cu
done
check "a whole program names a pasted character too" refused_with 'full-width punctuation' pasted.cu
