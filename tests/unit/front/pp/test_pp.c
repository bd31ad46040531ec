/* The preprocessor, against the standard's rules and against the C compiler's own on random macros. */
#include "base/file.h"
#include "front/pp/pp.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static Arena arena;

typedef struct {
    const char *tokens; /* with one space after each */
    const char *messages;
} Outcome;

static const char *spelled(const Token *token)
{
    Buffer text = {.arena = &arena};
    for (; token->kind != TOKEN_END; token++)
        buffer_printf(&text, "%s%s", text.size && !(token[-1].flags & TOKEN_GLUED) ? " " : "", token->name->text);
    return buffer_text(&text);
}

static Outcome run_with(const char *source, const PpOptions *options)
{
    Names names = {.arena = &arena};
    Sources sources = {.arena = &arena};
    Buffer messages = {.arena = &arena};
    Diags diags = {.sources = &sources, .capture = &messages, .error_limit = 10};
    const SourceFile *file = sources_add(&sources, "t.cu", source, (uint32_t)strlen(source));
    const Token *tokens =
        options ? preprocess(&names, &diags, options, file).tokens.items : pp_tokenize(&names, &diags, file).items;
    return (Outcome){spelled(tokens), buffer_text(&messages)};
}

static Outcome run(const char *source)
{
    return run_with(source, &(PpOptions){0});
}

static void expect_all(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Outcome outcome = run(cases[i][0]);
        CHECK_TEXT(outcome.messages, "");
        CHECK_TEXT(outcome.tokens, cases[i][1]);
    }
}

static void splits_tokens(void)
{
    static const char *const cases[][2] = {
        {"a+++b->*c...d.*e<<=f>>=g", "a ++ + b ->* c ... d .* e <<= f >>= g"},
        {"1e+5 0x1p-2f 1'000'000 .5e3L 0xe+1 1_km", "1e+5 0x1p-2f 1'000'000 .5e3L 0xe+1 1_km"},
        {"u8\"a\"L'b'U\"c\"_s\"%\"PRId64 x\"y\"", "u8\"a\" L'b' U\"c\"_s \"%\" PRId64 x \"y\""},
        {"R\"x(a\")\"\n//\\\n)x\"z", "R\"x(a\")\"\n//\\\n)x\" z"},
        {"a/**/b/* // */c// /* \\\nd\ne", "a b c e"},
        {"fo\\\no +\\\n= \"a\\\nb\" 1\\ \n2 /\\\n* x *\\\n/ y", "foo += \"ab\" 12 y"},
        {"a<::b> <: :> <% %>", "a < :: b > <: :> <% %>"},
        {"k<<<1,2>>>()", "k << < 1 , 2 >> > ( )"}};
    expect_all(cases, COUNT_OF(cases));
}

static void replaces_macros(void)
{
    static const char *const cases[][2] = {
        {"#define a a b\n#define b a\na", "a a"},
        {"#define f(x) x g\n#define g(x) f(x)\nf(1)(2)(3)", "1 2 g ( 3 )"},
        {"#define f(x) [x]\nf f\n(\n(1,2)) f", "f [ ( 1 , 2 ) ] f"},
        {"#define s(x) #x\ns(  a  +\"b\\n\"\n'\"' )s()", "\"a +\\\"b\\\\n\\\" '\\\"'\" \"\""},
        {"#define c(a,b,d) a##b##d\nc(1,2,3) c(,x,) c(,,) c(<,<,=)", "123 x <<="},
        {"#define n 1\n#define c(a) a##2 a\nc(n)", "n2 1"},
        {"#define h # ## #\n#define s(x) #x\n#define t(x) s(x)\nt(a h b)", "\"a ## b\""},
        {"#define p(f,...) g(f,##__VA_ARGS__)\np(1) p(1,2,3) p(1,)", "g ( 1 ) g ( 1 , 2 , 3 ) g ( 1 , )"},
        {"#define p(rest...) [rest]\np() p(1,2)", "[ ] [ 1 , 2 ]"},
        {"#define e\n#define o(a,...) a __VA_OPT__(+ a##a)\no(x) o(x,e) o(x,1)", "x x x + xx"},
        {"#define f(x) x\nf(1\n#ifdef f\n+2\n#else\n+3\n#endif\n)", "1 + 2"},
        {"#define float double\nfloat", "double"},
        {"#define x 1\n#pragma push_macro(\"x\")\n#undef x\nx\n#pragma pop_macro(\"x\")\nx", "x 1"},
        {"#define l __LINE__\n\nl __FILE__\n#line 50 \"o.h\"\nl __FILE__", "3 \"t.cu\" 50 \"o.h\""},
        {"__COUNTER__ __COUNTER__", "0 1"}};
    expect_all(cases, COUNT_OF(cases));
}

static void passes_pragmas_on(void)
{
    static const char *const cases[][2] = {
        {"#define n 4\n#pragma unroll n*2\nfor", "#pragma unroll 4 * 2 end of pragma for"},
        {"#pragma nounroll\n#pragma omp parallel\nx", "#pragma unroll 1 end of pragma x"},
        {"#define p(x) _Pragma(#x)\n#define i(x) x\ni(p(pack(push,1)) y)", "#pragma pack ( push , 1 ) end of pragma y"},
        {"#define i(x) x x\ni(\n#pragma unroll\n)", "#pragma unroll end of pragma #pragma unroll end of pragma"}};
    expect_all(cases, COUNT_OF(cases));
}

static void decides_conditions(void)
{
    static const char *const truths[] = {"1 + 2 * 3 == 7",
                                         "-1 < 0",
                                         "-1 > 0u",
                                         "-7 / 2 == -3 && -7 % 2 == -1",
                                         "1 || 1 / 0",
                                         "0 ? 1 / 0 : 1",
                                         "(1 ? -1 : 0u) > 0",
                                         "-8 >> 1 == -4",
                                         "1 << 63 < 0",
                                         "'a' == 97",
                                         "!unknown",
                                         "true and not false",
                                         "defined x && defined(x) && !defined y",
                                         "d",
                                         "0xffffffffffffffff == -1",
                                         "(0, 1)",
                                         "1 ? 1 : 0 ? 0 : 0",
                                         "!__has_include(<no/such.h>) && defined __has_include",
                                         "(-9223372036854775807 - 1) / -1 < 0"};
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        Outcome outcome = run(arena_printf(&arena, "#define x\n#define d defined(x)\n#if %s\nyes\n#endif", truths[i]));
        CHECK_MSG(!strcmp(outcome.tokens, "yes") && !*outcome.messages, "%s %s", truths[i], outcome.messages);
    }
    CHECK_TEXT(
        run("#if 0\ndon't\n#if 1\n#else\n#bad\n#endif\n/*\n#else\n*/\n#elif 1\na\n#elif 1/0\nb\n#else\nc\n#endif")
            .tokens,
        "a");
}

static const char *repeated(const char *text, int times)
{
    Buffer out = {.arena = &arena};
    while (times--)
        buffer_puts(&out, text);
    return buffer_text(&out);
}

static void reports_errors(void)
{
    const char *const cases[][2] = {
        {"a /* b", "t.cu:1:3: error: this comment is never closed\na /* b\n  ^\n"},
        {"\n#if 1\n", "t.cu:2:2: error: this condition has no #endif"},
        {"#else", "#else without #if"},
        {"#if 1\n#else\n#else\n#endif", "#else after #else"},
        {"#if 1 +\n#endif", "expected a value"},
        {"#if 1 / 0\n#endif", "division by zero"},
        {"#if 1.5\n#endif", "expected an integer"},
        {"#error stop here // why\n", "error: #error stop here\n"},
        {"#frobnicate", "unknown directive #frobnicate"},
        {"#define 3", "expected a macro name"},
        {"#define f(a,a)", "same name"},
        {"#define f(a) #b", "macro parameter after '#'"},
        {"#define f a ##", "needs a token on each side"},
        {"#define f(a,b)\nf(1)", "takes 2 arguments, not 1"},
        {"#define f(a)\nf(1", "no closing ')'"},
        {"#define a 1\n#define a 2", "warning: macro 'a' is redefined"},
        {"#define c(a) a##+\n#define o c(x)\n o", "t.cu:3:2: error: pasting 'x' and '+'"},
        {"#define c(a) a##+\n#define o c(x)\n o", "t.cu:2:13: note: expanded from macro 'o'"},
        {"#include <no/such.h>", "cannot find header <no/such.h>"},
        {arena_printf(&arena, "#if %s1", repeated("(", 5000)), "too much nesting"},
        {arena_printf(&arena, "#define f(x) x\n%s%s", repeated("f(", 600), repeated(")", 600)), "nested too deeply"},
        {arena_printf(&arena, "#define c(x) x##x\n#define f(x) c(x)\n%sa%s", repeated("f(", 40), repeated(")", 40)),
         "too long a token"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *messages = run(cases[i][0]).messages;
        CHECK_MSG(strstr(messages, cases[i][1]) != NULL, "wanted '%s' in: %s", cases[i][1], messages);
    }
}

static void loads_only_what_is_named(void)
{
    PpOptions options = {.library = &device_library};
    CHECK_TEXT(run_with("int nothing;", &options).tokens, "int nothing ;");
    const char *tokens = run_with("#define x broken\n#define unsigned broken\nthreadIdx", &options).tokens;
    CHECK(strstr(tokens, "uint3 {") && strstr(tokens, "uint3 {") < strstr(tokens, "threadIdx"));
    CHECK(!strstr(tokens, "blockIdx") && !strstr(tokens, "broken"));
    CHECK(!strstr(run_with("array", &options).tokens, "struct"));
    CHECK(strstr(run_with("#include <array>\narray", &options).tokens, "struct array"));
    CHECK_TEXT(run_with("#include <iostream>\n#if __BYTE_ORDER == __LITTLE_ENDIAN\nRAND_MAX\n#endif", &options).tokens,
               "2147483647");
}

enum { RANDOM_MACROS = 4, RANDOM_PROGRAMS = 600 };

/* Parentheses balance and every macro is variadic, so that few programs are in error. */
static void add_random_tokens(Buffer *out, uint64_t *seed, bool in_body, int depth)
{
    static const char *const anywhere[] = {"m0", "m1", "m2", "m3", "o0", "o1", "x", "1", "+", ",", "\"s\\n\""};
    static const char *const with_parameters[] = {"a",    "a",    "__VA_ARGS__",   "#a", "#__VA_ARGS__", "m##0",
                                                  "x##a", "a##1", ",##__VA_ARGS__"};
    for (uint32_t count = random_below(seed, 5); count > 0; count--) {
        buffer_putc(out, ' ');
        uint32_t choice = random_below(seed, 10);
        if (choice < 4 && depth < 3) {
            if (choice)
                buffer_printf(out, "m%u", random_below(seed, RANDOM_MACROS));
            else if (in_body && !depth && random_below(seed, 2))
                buffer_puts(out, "__VA_OPT__");
            buffer_putc(out, '(');
            add_random_tokens(out, seed, in_body, depth + 1);
            buffer_putc(out, ')');
        } else if (choice < 7 && in_body) {
            buffer_puts(out, with_parameters[random_below(seed, COUNT_OF(with_parameters))]);
        } else {
            buffer_puts(out, anywhere[random_below(seed, COUNT_OF(anywhere))]);
        }
    }
}

static const char *random_program(uint64_t *seed)
{
    Buffer out = {.arena = &arena};
    for (int i = 0; i < RANDOM_MACROS + 2; i++) {
        bool has_parameters = i < RANDOM_MACROS;
        buffer_printf(&out, has_parameters ? "#undef m%d\n#define m%d(a,...)" : "#undef o%d\n#define o%d",
                      i % RANDOM_MACROS, i % RANDOM_MACROS);
        add_random_tokens(&out, seed, has_parameters, 0);
        buffer_putc(&out, '\n');
    }
    add_random_tokens(&out, seed, false, 0);
    buffer_puts(&out, " ;\n");
    return buffer_text(&out);
}

/* Preprocessors differ in the spaces that they put in strings made from expanded arguments. */
static const char *without_spaces_in_strings(const char *text)
{
    Buffer out = {.arena = &arena};
    for (bool quoted = false; *text; text++) {
        if (*text == '\\')
            buffer_putc(&out, *text++);
        else if (*text == '"')
            quoted = !quoted;
        if (!quoted || *text != ' ')
            buffer_putc(&out, *text);
    }
    return buffer_text(&out);
}

static void agrees_with_the_c_compiler(void)
{
    Arena kept = {0};
    Buffer all = {.arena = &kept};
    TextVec programs = {0};
    for (uint64_t seed = 1; programs.count < RANDOM_PROGRAMS; arena_reset(&arena)) {
        const char *program = random_program(&seed);
        Outcome outcome = run(program);
        if (!*outcome.messages && strlen(outcome.tokens) < 5000) {
            VEC_PUSH(&kept, &programs, arena_text(&kept, program, strlen(program)));
            buffer_puts(&all, program);
        }
    }
    char path[] = "/tmp/barracuda-test-XXXXXX";
    close(mkstemp(path));
    CHECK(file_write(&arena, path, all.data, all.size));
    const char *output = arena_printf(&kept, "%s.i", path);
    /* Its status does not count: gcc also expands arguments that are not used, and reports errors in them. */
    CHECK(system(arena_printf(&arena, "${CC:-cc} -w -E -P -x c %s >%s 2>/dev/null", path, output)) != -1);
    const char *theirs = file_read(&arena, output, NULL);
    theirs = without_spaces_in_strings(run_with(theirs ? theirs : "", NULL).tokens);
    theirs = arena_text(&kept, theirs, strlen(theirs));
    for (uint32_t i = 0; i < programs.count; i++, arena_reset(&arena)) {
        const char *ours = without_spaces_in_strings(run(programs.items[i]).tokens);
        if (!CHECK_MSG(!strncmp(ours, theirs, strlen(ours)), "%sours: %s\ntheirs: %.*s", programs.items[i], ours,
                       (int)strcspn(theirs, ";"), theirs))
            break;
        theirs += strlen(ours) + (theirs[strlen(ours)] == ' ');
    }
    unlink(path);
    unlink(output);
    arena_free(&kept);
}

/* Any bytes must end in tokens or in errors. */
static void survives_noise(void)
{
    static const char *const parts[] = {"#",
                                        "define ",
                                        "if ",
                                        "else",
                                        "endif",
                                        "include ",
                                        "line ",
                                        "pragma ",
                                        "a",
                                        "b",
                                        "(",
                                        ")",
                                        ",",
                                        "##",
                                        "...",
                                        "\n",
                                        "\n#",
                                        "\\",
                                        "\"",
                                        "'",
                                        "/*",
                                        "*/",
                                        "//",
                                        "R\"",
                                        "1",
                                        " ",
                                        "<",
                                        ">",
                                        "_Pragma",
                                        "__VA_OPT__",
                                        "defined",
                                        "__has_include",
                                        "unroll",
                                        "\xff",
                                        "\n#define a(",
                                        "\n#define b ",
                                        "?",
                                        ":"};
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        Buffer text = {.arena = &arena};
        for (uint32_t count = random_below(&seed, 40); count > 0; count--)
            buffer_puts(&text, parts[random_below(&seed, COUNT_OF(parts))]);
        Outcome outcome = run(buffer_text(&text));
        CHECK(!*outcome.messages || strstr(outcome.messages, ": error: ") || strstr(outcome.messages, ": warning: "));
        arena_reset(&arena);
    }
}

int main(void)
{
    RUN(splits_tokens);
    RUN(replaces_macros);
    RUN(passes_pragmas_on);
    RUN(decides_conditions);
    RUN(reports_errors);
    RUN(loads_only_what_is_named);
    RUN(agrees_with_the_c_compiler);
    RUN(survives_noise);
    arena_free(&arena);
    return check_status();
}
