#include "tests/support/assembler.h"
#include "base/file.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <unistd.h>

/* Earlier releases reject some uses of 16-bit register halves. */
#define FIND_TOOLS                                                                                                     \
    "for v in -26 -25 -24 -23 -22 ''; do llvm-mc$v --version 2>&1 | grep -Eq 'version (2[2-9]|[3-9][0-9])' && break; " \
    "done"

bool assembler_is_at_hand(void)
{
    bool is_at_hand = system(FIND_TOOLS) == 0;
    if (!is_at_hand)
        check_skip("apt-get install llvm-22");
    return is_at_hand;
}

/* Assembles the file $source to $object, and returns what the command `then` leaves in $source. */
static Buffer run_tools(Arena *arena, const Processor *processor, const char *text, const char *then)
{
    const char *temporary = getenv("TMPDIR");
    char *source = arena_printf(arena, "%s/barracuda-XXXXXX", temporary ? temporary : "/tmp");
    Buffer result = {.arena = arena};
    int descriptor = mkstemp(source);
    if (!CHECK(descriptor >= 0 && close(descriptor) == 0 && file_write(arena, source, text, strlen(text))))
        return result;
    const char *command = arena_printf(arena,
                                       FIND_TOOLS "; source='%s'; object=$source.o; "
                                                  "llvm-mc$v -triple=amdgcn-amd-amdhsa -mcpu=%s -mattr=+real-true16 "
                                                  "-filetype=obj \"$source\" -o \"$object\" && %s; "
                                                  "status=$?; rm -f \"$object\"; exit $status",
                                       source, processor->name, then);
    size_t size = 0;
    const char *bytes = CHECK(system(command) == 0) ? file_read(arena, source, &size) : NULL;
    if (bytes)
        buffer_append(&result, bytes, size);
    unlink(source);
    return result;
}

Buffer assemble(Arena *arena, const Processor *processor, const char *text)
{
    return run_tools(arena, processor, text, "llvm-objcopy$v -O binary -j .text \"$object\" \"$source\"");
}

const char *assemble_and_list(Arena *arena, const Processor *processor, const char *text)
{
    Buffer listing =
        run_tools(arena, processor, text, "llvm-objdump$v -d --mattr=+real-true16 \"$object\" >\"$source\"");
    return buffer_text(&listing);
}
