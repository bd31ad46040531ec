/* The rewriter meets broken programs before the host compiler can refuse them. */
#include "host/prune.h"
#include "host/rewrite.h"
#include "host/rules.h"
#include "tests/support/check.h"

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void keeps_the_lines_of_any_input(void)
{
    static const char *const parts[] = {"__global__",
                                        "__device__",
                                        "__host__",
                                        "__launch_bounds__",
                                        "template",
                                        "class",
                                        "namespace",
                                        "operator",
                                        "auto",
                                        "void",
                                        "k",
                                        "__popc",
                                        "::",
                                        "<<<",
                                        ">>>",
                                        "<",
                                        ">",
                                        ">>",
                                        "(",
                                        ")",
                                        "(",
                                        ")",
                                        "{",
                                        "}",
                                        "[",
                                        "]",
                                        ",",
                                        ";",
                                        "=",
                                        ":",
                                        "...",
                                        "*",
                                        "->",
                                        "\n",
                                        "\n# 7 \"o.cu\"\n",
                                        "template <class T> __global__ void k(",
                                        ") {",
                                        "k<<<1, 1>>>("};
    Arena arena = {0};
    uint64_t seed = 3;
    for (int i = 0; i < 3000; i++, arena_reset(&arena)) {
        Buffer text = {.arena = &arena}, messages = {.arena = &arena};
        buffer_puts(&text, "struct __barracuda_device_functions;\n");
        for (uint32_t count = random_below(&seed, 30); count > 0; count--)
            buffer_printf(&text, "%s ", parts[random_below(&seed, COUNT_OF(parts))]);
        const char *source = buffer_text(&text);
        Sources sources = {.arena = &arena};
        Diags diags = {.sources = &sources, .capture = &messages};
        HostText host_text = host_text_read(&arena, &diags, sources_add(&sources, "t.ii", source, (uint32_t)text.size));
        Outline outline = outline_read(&diags, &host_text);
        Suspicions suspicions = rules_suspect(&diags, &outline, (HostEvidence){true, true, true});
        rules_write_probe(&diags, &suspicions);
        Editor editor = editor_open(&diags, &host_text);
        host_rewrite(&editor, NULL);
        prune_library(&editor);
        Buffer plain = editor_finish(&editor);
        CHECK_MSG(count_lines(buffer_text(&plain)) == count_lines(source), "%s", source);
    }
    arena_free(&arena);
}

int main(void)
{
    RUN(keeps_the_lines_of_any_input);
    return check_status();
}
