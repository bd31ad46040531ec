/* debug_format.h - the layout of the section that debug.h reads.
 *
 *     DebugHeader | frames | rows | notes | functions | variables | strings
 *
 * Numbers are little-endian. A text is an offset in the strings, and a code offset counts from `text_address`. A
 * reference to a frame or a variable is its index plus one, or 0 for none. A reader refuses any version but its own. */
#ifndef BARRACUDA_HSACO_DEBUG_FORMAT_H
#define BARRACUDA_HSACO_DEBUG_FORMAT_H
#include "base/base.h"

#define DEBUG_SECTION ".barracuda.debug"
enum { DEBUG_VERSION = 1, DEBUG_TABLE_BYTES = 32 };

typedef struct {
    uint32_t version;
    uint32_t frame_count, row_count, note_count, function_count, variable_count;
    uint32_t string_bytes, reserved;
    uint64_t text_address;
} DebugHeader;

typedef struct {
    uint32_t function, path, text;
    uint32_t line, column, is_library;
    uint32_t caller; /* an earlier frame */
} FrameRecord;

typedef struct {
    uint32_t offset, frame;
} RowRecord;

typedef struct {
    uint32_t offset, frame;
    uint8_t kind, scope, is_after, alignment_log2;
    uint8_t data_offset, data_size, mask_holder, source_holder;
    uint32_t variable, rejoin;
    uint32_t mask, source; /* a table lies among the strings */
} NoteRecord;

typedef struct {
    uint32_t name, offset, size;
    uint32_t first_variable, variable_count;
} FunctionRecord;

typedef struct {
    uint64_t offset, size;
    uint32_t name, space, frame, reserved;
} VariableRecord;
#endif
