/* Fills in page/page.html. Nothing of the user's reaches it but as JSON strings: one element of JSON for the whole
 * unit, and one for each function, which the script reads only when that function is chosen. */
#include "explain/record.h"
#include "front/sema/print.h"
#include "target/hsaco/read.h"

/* The files of page/, which rules.mk compiles in. */
extern const char explain_html[], explain_style[], explain_script[];

/* The library's functions are of interest only if calls to them remain. */
static bool is_listed(const Explainer *explainer, const Record *record)
{
    return record->has_code || !sources_in_library(explainer->places.sources, record->fn->loc);
}

static void add_resources(Buffer *out, const HsacoInput *object, const HsacoKernelInput *kernel)
{
    buffer_printf(out,
                  ",\"resources\":{\"vgprs\":%u,\"sgprs\":%u,\"shared\":%u,\"scratch\":%u,\"waves\":%u,"
                  "\"mostWaves\":%d}",
                  kernel->vgprs, kernel->sgprs, kernel->lds_bytes, kernel->scratch_bytes,
                  processor_waves_for_vgprs(object->processor, kernel->vgprs), MAX_WAVES_PER_SIMD);
}

static void add_functions(Explainer *explainer, const HsacoInput *object, Buffer *out)
{
    uint32_t *kernel_numbers = ARENA_ARRAY(explainer->arena, uint32_t, object->functions.count);
    for (uint32_t i = 0; i < object->kernels.count; i++)
        kernel_numbers[object->kernels.items[i].function] = i;
    buffer_puts(out, ",\"functions\":[");
    for (uint32_t i = 0; i < explainer->records.count; i++) {
        const Record *record = explainer->records.items[i];
        if (!is_listed(explainer, record))
            continue;
        json_add_text(out, "{\"name\":");
        json_string(out, record->fn->source_name ? record->fn->source_name : record->fn->name);
        json_add_text(out, "\"symbol\":");
        json_string(out, record->fn->name);
        buffer_printf(out, ",\"id\":\"function-%u\",\"place\":%u", i,
                      places_number(&explainer->places, record->fn->loc));
        if (record->has_code)
            buffer_printf(out, ",\"bytes\":%u", object->functions.items[record->symbol].size);
        if (record->has_code && record->fn->is_kernel)
            add_resources(out, object, &object->kernels.items[kernel_numbers[record->symbol]]);
        buffer_putc(out, '}');
    }
    buffer_putc(out, ']');
}

/* Each node is [place, text]. */
static void add_tree(Explainer *explainer, Unit *unit, Buffer *out)
{
    Buffer text = {.arena = explainer->arena};
    IndexVec locs = {0};
    if (unit)
        print_unit(&text, unit, true, &locs);
    buffer_puts(out, ",\"tree\":[");
    const char *line = buffer_text(&text);
    for (uint32_t i = 0; i < locs.count && *line; i++) {
        size_t length = strcspn(line, "\n");
        json_add_text(out, "[");
        json_add_number(out, places_number(&explainer->places, locs.items[i]));
        json_add_string(out, arena_text(explainer->arena, line, length));
        buffer_putc(out, ']');
        line += length + (line[length] == '\n');
    }
    buffer_putc(out, ']');
}

/* Each is [place, kind, spelling]. Only the files that device code came from count. */
static void add_tokens(Explainer *explainer, const Token *tokens, Buffer *out)
{
    buffer_puts(out, ",\"tokens\":[");
    for (const Token *token = tokens; token && token->kind != TOKEN_END; token++) {
        if (!places_show(&explainer->places, token->loc))
            continue;
        json_add_text(out, "[");
        json_add_number(out, places_number(&explainer->places, token->loc));
        json_add_string(out, token_class_text(token));
        json_add_string(out, token->name->text);
        buffer_putc(out, ']');
    }
    buffer_putc(out, ']');
}

static void add_array(Buffer *out, const char *name, Buffer *items)
{
    json_add_string(out, name);
    buffer_puts(out, ":[");
    buffer_puts(out, buffer_text(items));
    buffer_putc(out, ']');
}

static void add_records(Explainer *explainer, const Compiled *compiled, Buffer *out)
{
    Hsaco object;
    uint64_t size;
    const char *refusal = hsaco_read(&object, compiled->object->data, compiled->object->size);
    if (refusal)
        internal_error("the code object does not read back: %s", refusal);
    const uint8_t *text = hsaco_find_section(&object, ".text", &size);
    for (uint32_t i = 0; i < explainer->records.count; i++) {
        Record *record = explainer->records.items[i];
        if (!is_listed(explainer, record))
            continue;
        buffer_printf(out, "<script type=\"application/json\" id=\"function-%u\">{", i);
        add_array(out, "stages", &record->history.json);
        buffer_puts(out, ",\"encodings\":[");
        if (record->has_code)
            record_add_encodings(explainer, record, compiled->code, text, out);
        buffer_puts(out, "]}</script>\n");
    }
    hsaco_free(&object);
}

static void add_unit(Explainer *explainer, const Compiled *compiled, Buffer *out)
{
    const HsacoInput *object = &compiled->code->object;
    buffer_printf(out, "<script type=\"application/json\" id=\"unit\">{\"processor\":\"%s\"", object->processor->name);
    add_functions(explainer, object, out);
    add_tree(explainer, compiled->unit, out);
    add_tokens(explainer, compiled->tokens, out);
    add_array(out, "files", &explainer->places.files);
    add_array(out, "places", &explainer->places.places);
    add_array(out, "passes", &explainer->passes);
    add_array(out, "shapes", &explainer->shape_list);
    buffer_puts(out, "}</script>");
}

/* Copies the template up to the marker, and returns what follows that. */
static const char *copy_until(Buffer *page, const char *template, const char *marker)
{
    const char *found = strstr(template, marker);
    ASSERT(found);
    buffer_append(page, template, (size_t)(found - template));
    return found + strlen(marker);
}

/* Only now is it known which functions the code object keeps. */
static void find_symbols(Explainer *explainer, const EmitModule *code)
{
    for (uint32_t i = 0; i < code->functions.count; i++) {
        Record *record = map_get(&explainer->records_by_name, POINTER_KEY(code->functions.items[i].name));
        record->has_code = true;
        record->symbol = i;
    }
}

void explain_write(Explainer *explainer, const Compiled *compiled, Buffer *page)
{
    find_symbols(explainer, compiled->code);
    const char *rest = copy_until(page, explain_html, "/* style */");
    buffer_puts(page, explain_style);
    rest = copy_until(page, rest, "<!-- data -->");
    add_records(explainer, compiled, page);
    add_unit(explainer, compiled, page);
    rest = copy_until(page, rest, "/* script */");
    buffer_puts(page, explain_script);
    buffer_puts(page, rest);
}
