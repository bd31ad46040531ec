/* sites.c - describes each instruction once, and numbers its sites. See sites.h. */
#include "sim/sanitizer/sites.h"

#include <stdlib.h>

/* No GPU minds more alignment than this, and CUB lays structs that ask for more on storage that lacks it. */
enum { WIDEST_ACCESS = 16 };

bool sites_share_line(const Site *first, const Site *second)
{
    const DebugFrame *a = debug_user_frame(first->frame), *b = debug_user_frame(second->frame);
    return a == b || (a && b && a->line == b->line && a->path == b->path && a->caller == b->caller);
}

static bool continues(const Site *site, const Site *next)
{
    return next->part == site->part && next->offset == site->offset + site->size && next->variable == site->variable &&
           next->strength == site->strength && next->is_copy == site->is_copy && next->alignment <= site->alignment &&
           sites_share_line(site, next);
}

static void add_site(Instruction *instruction, const Site *site)
{
    Site *end = instruction->sites + instruction->site_count;
    if (instruction->site_count && continues(end - 1, site))
        end[-1].size += site->size;
    else
        instruction->sites[instruction->site_count++] = *site;
}

static Strength strength_of(const DebugNote *note)
{
    if (note->kind == DEBUG_ATOMIC)
        return note->scope == DEBUG_SCOPE_BLOCK ? STRENGTH_BLOCK_ATOMIC : STRENGTH_ATOMIC;
    return note->kind == DEBUG_VOLATILE ? STRENGTH_VOLATILE : STRENGTH_PLAIN;
}

static void add_noted_site(Instruction *instruction, const Step *step, Site site, const DebugNote *note)
{
    unsigned bytes = memory_bytes(step);
    if (note->kind == DEBUG_SPECULATIVE || !bytes || !note->size)
        return;
    site.frame = note->frame ? note->frame : site.frame;
    site.variable = note->variable;
    site.strength = strength_of(note);
    site.is_copy = note->kind == DEBUG_COPY;
    site.may_be_for_system = note->scope == DEBUG_SCOPE_SYSTEM;
    bool is_library = site.frame && site.frame->is_library;
    site.is_word_round &= site.strength != STRENGTH_PLAIN && (is_library || memory_is_compare_and_swap(step));
    uint32_t alignment = is_power_of_two(note->alignment) ? MIN(note->alignment, WIDEST_ACCESS) : 1;
    /* One note may span both addresses. */
    uint64_t start = note->offset, end = MIN(start + note->size, 2 * (uint64_t)bytes);
    for (; start < end; start += site.size) {
        site.part = (uint32_t)(start / bytes);
        site.offset = (uint32_t)(start % bytes);
        site.size = (uint32_t)MIN(end - start, bytes - site.offset);
        site.alignment = start == note->offset ? alignment : 1;
        add_site(instruction, &site);
    }
}

/* A scalar load may have been widened, and any cache policy may stand for `volatile`. */
static void add_guessed_sites(Instruction *instruction, const Step *step, Site site)
{
    IsaOp op = step->inst->op;
    site.size = isa_info(op)->unit == UNIT_SMEM ? MIN(memory_bytes(step), 4) : memory_bytes(step);
    site.strength = isa_has(op, ISA_ATOMIC) ? STRENGTH_ATOMIC : step->inst->cache ? STRENGTH_VOLATILE : STRENGTH_PLAIN;
    site.alignment = isa_has(op, ISA_ATOMIC) ? site.size : 1;
    site.is_copy = !isa_has(op, ISA_ATOMIC);
    site.may_be_for_system = true;
    for (; site.part < 2; site.part++)
        add_site(instruction, &site);
}

static Site common_site(const Wave *wave, const Step *step, const Image *image)
{
    IsaOp op = step->inst->op;
    Site site = {.pc = step->pc, .has_lines = image && image->debug.is_present};
    site.is_exchange = memory_is_exchange(step);
    site.commutes = memory_commutes(step);
    site.is_word_round = memory_bytes(step) == 4 && !isa_has(op, ISA_STORES | ISA_ATOMIC);
    site.is_word_round |= memory_bytes(step) == 4 && memory_is_compare_and_swap(step);
    if (site.has_lines) {
        const Launch *launch = wave->launch;
        uint64_t entry = launch->dispatch.descriptor + (uint64_t)launch->descriptor.entry_distance;
        site.image_base = image->base;
        site.frame = debug_frame_at(&image->debug, step->pc - image->base);
        site.is_in_kernel = debug_function_at(&image->debug, step->pc - image->base) ==
                            debug_function_at(&image->debug, entry - image->base);
    }
    return site;
}

static void classify(Instruction *instruction, const IsaInst *inst, bool has_lines)
{
    IsaOp op = inst->op;
    instruction->is_barrier = op == ISA_s_barrier || op == ISA_s_barrier_signal;
    instruction->is_loop_end = isa_has(op, ISA_BRANCHES) && sign_extend((uint32_t)inst->imm, 16) < 0;
    instruction->reads_clock = op == ISA_s_getreg_b32 || op == ISA_s_sendmsg_rtn_b32 || op == ISA_s_sendmsg_rtn_b64;
    instruction->may_be_fence =
        !has_lines &&
        (op == ISA_buffer_gl0_inv || op == ISA_buffer_gl1_inv || op == ISA_global_inv || op == ISA_global_wb ||
         op == ISA_s_waitcnt_vscnt || op == ISA_s_wait_storecnt || op == ISA_s_wait_storecnt_dscnt);
}

static void number(Sites *sites, Site *site)
{
    if (sites->count == MAX_SITES - 1)
        return;
    while (!sites->cursor || sites->numbered[sites->cursor])
        sites->cursor = (sites->cursor + 1) % MAX_SITES;
    site->number = sites->cursor;
    sites->numbered[site->number] = site;
    sites->count++;
}

const Instruction *sites_describe(Sites *sites, const Wave *wave, const Step *step, const Image *image)
{
    Site common = common_site(wave, step, image);
    uint32_t count = 0;
    const DebugNote *notes = common.has_lines ? debug_notes_at(&image->debug, step->pc - image->base, &count) : NULL;
    size_t most_sites = memory_bytes(step) ? 2 * MAX((size_t)count, 1) : 0;
    Instruction *instruction = calloc(1, sizeof *instruction + most_sites * sizeof(Site));
    if (!instruction)
        return NULL;
    *instruction = (Instruction){.next = sites->instructions, .image = image, .notes = notes, .note_count = count};
    sites->instructions = instruction;
    classify(instruction, step->inst, common.has_lines);
    for (uint32_t i = 0; i < count; i++) {
        if (debug_is_access(notes[i].kind))
            add_noted_site(instruction, step, common, &notes[i]);
        else
            *(notes[i].is_after ? &instruction->has_events_after : &instruction->has_events_before) = true;
    }
    if (!common.has_lines && memory_bytes(step))
        add_guessed_sites(instruction, step, common);
    for (uint32_t i = 0; i < instruction->site_count && isa_info(step->inst->op)->format != FORMAT_SCRATCH; i++)
        number(sites, &instruction->sites[i]);
    return instruction;
}

void sites_forget(Sites *sites, const Image *image)
{
    for (Instruction **link = &sites->instructions, *instruction; (instruction = *link);) {
        if (instruction->image != image) {
            link = &instruction->next;
            continue;
        }
        for (uint32_t i = 0; i < instruction->site_count; i++) {
            sites->count -= instruction->sites[i].number != 0;
            sites->numbered[instruction->sites[i].number] = NULL;
        }
        *link = instruction->next;
        free(instruction);
    }
}
