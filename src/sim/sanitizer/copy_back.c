/* copy_back.c - reports a copy to the host of memory that nothing wrote.
 *
 * If none of it was written, the kernel did not run or wrote elsewhere. If some was, the grid may have been too small,
 * but the host may also know which part to use; so that is a warning. The padding of structs is not reported. */
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/checks.h"

#include <inttypes.h>

/* A shorter hole may be padding, unless it is the only one in more bytes than a usual struct has. */
enum { LEAST_HOLE = 16, LEAST_ARRAY = 64 };

void copy_back_note_row(CopyBack *copy, const Allocation *source, uint64_t address, uint64_t size)
{
    uint64_t at = address - source->start, end = at + size;
    copy->size += size;
    /* The host only gets back its own blanks, as when it times a transfer. They are no kernel's result. */
    if (source->kind == ALLOCATION_PINNED || source->has_hosts_blanks)
        return;
    while (source->written && (at = bits_find(source->written, at, end, false)) < end) {
        uint64_t hole = bits_find(source->written, at, end, true) - at;
        if (hole > copy->longest_hole) {
            copy->longest_hole = hole;
            copy->longest_start = source->start + at;
        }
        copy->hole_count++;
        copy->unwritten += hole;
        at += hole;
    }
}

void copy_back_judge(Monitor *monitor, const CopyBack *copy)
{
    bool is_whole = copy->unwritten == copy->size;
    bool may_be_padding = copy->longest_hole < LEAST_HOLE && (copy->hole_count > 1 || copy->size < LEAST_ARRAY);
    const Allocation *source = allocations_near(&sanitizer_of(monitor)->allocations, copy->longest_start);
    if (!copy->unwritten || !source || (!is_whole && may_be_padding))
        return;
    Extent extent = wording_allocation(monitor, NULL, source, source->start);
    uint64_t offset = copy->longest_start - extent.start;
    Finding finding = {.check = "init",
                       .kind = is_whole ? "copy of unwritten memory" : "copy of partly unwritten memory",
                       .is_warning = !is_whole,
                       .subject = extent.name};
    if (is_whole)
        findings_report(monitor, &finding,
                        "This copy to the host reads %" PRIu64 " byte%s that nothing has written, at offset %" PRIu64
                        " of\n  %s.\n  Did the kernel run, and is this the buffer that it writes?",
                        copy->size, wording_plural(copy->size), offset, extent.name);
    else
        findings_report(monitor, &finding,
                        "Nothing has written %" PRIu64 " of the %" PRIu64
                        " bytes of this copy to the host, such as the "
                        "%" PRIu64 " at offset %" PRIu64 " of\n  %s.\n"
                        "  Does the grid cover every element? If the host ignores the rest, clear the buffer first.",
                        copy->unwritten, copy->size, copy->longest_hole, offset, extent.name);
}
