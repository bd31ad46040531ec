/* The reader of debug information, on a real object and on damaged copies of it. */
#include "base/file.h"
#include "target/hsaco/debug.h"
#include "target/hsaco/debug_format.h"
#include "tests/support/check.h"

#include <stdlib.h>

static Hsaco object;
static uint8_t *section;
static uint64_t section_size;

static bool read_object(void)
{
    Arena arena = {0};
    size_t size = 0;
    const char *build = getenv("BUILD");
    const char *bytes =
        file_read(&arena, path_join(&arena, build ? build : "build", "tests/unit/target/debug/notes.hsaco"), &size);
    bool is_read = bytes && !hsaco_read(&object, bytes, size);
    const uint8_t *found = is_read ? hsaco_find_section(&object, DEBUG_SECTION, &section_size) : NULL;
    section = found ? object.file + (found - object.file) : NULL;
    arena_free(&arena);
    return section;
}

static void finds_things_by_address(void)
{
    DebugInfo info;
    uint32_t count;
    CHECK(!debug_read(&info, &object) && info.is_present);
    for (uint32_t i = 0; i < object.kernel_count; i++) {
        uint64_t entry = object.kernels[i].entry_address;
        const DebugFunction *function = debug_function_at(&info, entry);
        CHECK(function->address == entry && strstr(object.kernels[i].name, function->name));
        CHECK(debug_function_at(&info, entry + function->size - 1) == function);
        CHECK(debug_function_at(&info, entry + function->size) != function);
        CHECK_TEXT(debug_user_frame(debug_frame_at(&info, entry))->path, "tests/unit/target/debug/notes.cu");
    }
    const DebugFunction *last = &info.functions[info.function_count - 1];
    const uint64_t outside[] = {0, info.functions->address - 1, last->address + last->size, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        CHECK(!debug_frame_at(&info, outside[i]) && !debug_function_at(&info, outside[i]) &&
              !debug_notes_at(&info, outside[i], &count) && !count);
    debug_free(&info);
    CHECK(!debug_frame_at(&info, object.kernels->entry_address) && !debug_user_frame(NULL));
}

static void refuses_another_version(void)
{
    DebugInfo info;
    section[0]++;
    CHECK_TEXT(debug_read(&info, &object), "the debug information is of another version");
    CHECK(!info.is_present && !info.rows);
    section[0]--;
}

static void check_frame(const DebugInfo *info, const DebugFrame *frame)
{
    for (; frame; frame = frame->caller)
        CHECK(frame >= info->frames && frame < info->frames + info->frame_count && frame->caller != frame &&
              strlen(frame->function) + strlen(frame->path) + strlen(frame->text) < 3 * section_size);
}

static void check_value(DebugValue value)
{
    CHECK(value.holder < DEBUG_HOLDER_COUNT && (value.holder == DEBUG_IN_TABLE) == (value.table != NULL));
    CHECK(value.holder < DEBUG_IN_SGPR || value.table || value.number < 256);
}

static void check_sound(const DebugInfo *info)
{
    for (uint32_t i = 0; i < info->row_count; i++) {
        CHECK(!i || info->rows[i - 1].address <= info->rows[i].address);
        check_frame(info, info->rows[i].frame);
    }
    for (const DebugNote *note = info->notes; note < info->notes + info->note_count; note++) {
        CHECK(note->kind < DEBUG_KIND_COUNT && note->scope < DEBUG_SCOPE_COUNT && is_power_of_two(note->alignment));
        CHECK(!note->variable || note->variable->space < DEBUG_SPACE_COUNT);
        check_frame(info, note->frame);
        check_value(note->mask);
        check_value(note->source);
    }
    for (uint32_t i = 0; i < info->function_count; i++)
        CHECK(info->functions[i].variables + info->functions[i].variable_count <=
              info->variables + info->variable_count);
}

static void survives_any_byte(void)
{
    uint64_t seed = 1, refused = 0;
    enum { TRIALS = 3000 };
    for (int trial = 0; trial < TRIALS; trial++) {
        uint32_t at = random_below(&seed, trial % 8 ? (uint32_t)section_size : sizeof(DebugHeader));
        uint8_t original = section[at];
        section[at] ^= (uint8_t)(1 + random_below(&seed, 255));
        DebugInfo info;
        if (debug_read(&info, &object))
            refused++;
        else
            check_sound(&info);
        debug_free(&info);
        section[at] = original;
    }
    CHECK(refused > 0 && refused < TRIALS);
}

static void reads_the_object(void)
{
    CHECK(read_object());
}

int main(void)
{
    RUN(reads_the_object);
    if (section) {
        RUN(finds_things_by_address);
        RUN(refuses_another_version);
        RUN(survives_any_byte);
    }
    hsaco_free(&object);
    return check_status();
}
