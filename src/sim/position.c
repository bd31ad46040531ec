/* position.c - prints source lines and calls for a report. See position.h. */
#include "sim/position.h"

#include "sim/calls.h"

#include <inttypes.h>

enum { MAX_QUOTED = 160, MAX_CALLS_SHOWN = 8 };

static const DebugFrame *frame_or_default(const Monitor *monitor, uint64_t pc, const DebugFrame *frame)
{
    const Image *image = frame ? NULL : monitor_image_at(monitor, pc);
    return image ? debug_frame_at(&image->debug, pc - image->base) : frame;
}

void position_name(const Monitor *monitor, uint64_t pc, const DebugFrame *frame, char name[POSITION_BYTES])
{
    frame = debug_user_frame(frame_or_default(monitor, pc, frame));
    if (frame) {
        snprintf(name, POSITION_BYTES, "%.380s:%" PRIu32, frame->path, frame->line);
        return;
    }
    const Image *image = monitor_image_at(monitor, pc);
    snprintf(name, POSITION_BYTES, "0x%" PRIx64, image ? pc - image->base : pc);
    for (uint32_t i = 0; image && i < image->object->definition_count; i++) {
        const HsacoDefinition *function = &image->object->definitions[i];
        uint64_t offset = pc - image->base - function->address;
        if (function->is_function && offset < function->size)
            snprintf(name, POSITION_BYTES, "%.300s+0x%" PRIx64, function->name, offset);
    }
}

static void print_frame(const char *verb, const DebugFrame *frame, FILE *out)
{
    const char *text = frame->text + strspn(frame->text, " \t");
    fprintf(out, "    %s %s:%" PRIu32 ", in %s\n", verb, frame->path, frame->line, frame->function);
    if (*text)
        fprintf(out, "      %.*s%s\n", MAX_QUOTED, text, strlen(text) > MAX_QUOTED ? " ..." : "");
}

/* The reader wants their own lines, so the library's frames are left out unless there is no other. */
static void print_place(const Monitor *monitor, const char *verb, uint64_t pc, const DebugFrame *frame, FILE *out)
{
    frame = debug_user_frame(frame_or_default(monitor, pc, frame));
    if (!frame) {
        char name[POSITION_BYTES];
        position_name(monitor, pc, NULL, name);
        fprintf(out, "    %s %s\n", verb, name);
        return;
    }
    print_frame(verb, frame, out);
    while ((frame = frame->caller))
        if (!frame->is_library)
            print_frame("called from", frame, out);
}

void position_print(const Monitor *monitor, uint64_t pc, const DebugFrame *frame, FILE *out)
{
    print_place(monitor, "at", pc, frame, out);
}

void position_print_calls(const Wave *wave, FILE *out)
{
    const Calls *calls = calls_of(wave);
    uint32_t left = calls->count;
    for (unsigned shown = 0; left && shown < MAX_CALLS_SHOWN; shown++) {
        uint32_t repeats = 0;
        uint64_t pc = calls->pcs[--left];
        for (; left && calls->pcs[left - 1] == pc; left--)
            repeats++;
        print_place(wave->launch->monitor, "called from", pc, NULL, out);
        if (repeats)
            fprintf(out, "    and from there %" PRIu32 " more time%s\n", repeats, repeats == 1 ? "" : "s");
    }
    if (left)
        fprintf(out, "    and from %" PRIu32 " more call%s\n", left, left == 1 ? "" : "s");
}

void position_name_of_kernel(const Monitor *monitor, uint64_t descriptor, char name[POSITION_BYTES])
{
    const HsacoKernel *kernel = monitor_kernel_at(monitor, descriptor);
    if (!kernel) {
        snprintf(name, POSITION_BYTES, "without a name");
        return;
    }
    const Image *image = monitor_image_at(monitor, descriptor);
    const DebugFunction *function = debug_function_at(&image->debug, kernel->entry_address);
    snprintf(name, POSITION_BYTES, "%s", function ? function->name : kernel->name);
}

void position_kernel_name(const Launch *launch, char name[POSITION_BYTES])
{
    position_name_of_kernel(launch->monitor, launch->dispatch.descriptor, name);
}
