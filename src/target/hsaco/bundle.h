/* bundle.h - the same program's code objects for several processors, in one block of bytes.
 *
 *     BundleHeader | BundleEntry for each object | the objects, each at a multiple of 8
 *
 * Numbers are little-endian. A reader refuses any version but its own. */
#ifndef BARRACUDA_HSACO_BUNDLE_H
#define BARRACUDA_HSACO_BUNDLE_H
#include "base/buffer.h"
#include "target/isa/processor.h"

#define BUNDLE_MAGIC "BARRCUDA"
enum { BUNDLE_VERSION = 1 };

typedef struct {
    char magic[8];
    uint32_t version, count;
    uint64_t size; /* of the whole bundle */
} BundleHeader;

typedef struct {
    uint64_t offset, size;
} BundleEntry;

typedef struct {
    const void *bytes;
    size_t size;
} BundleMember;

Buffer bundle_write(Arena *arena, const BundleMember *objects, uint32_t count);

/* The length of the bundle or single code object at `bytes`, by its own headers, which are trusted; else 0. */
size_t bundle_size(const void *bytes);
/* What its first object was built for; NULL if that cannot be told. */
const Processor *bundle_first_processor(BundleMember bundle);
bool runs_on(const Processor *built_for, const Processor *device);
/* Finds the object that suits `device` best, or else the first: so the caller still asks runs_on. Bytes that are no
 * bundle stand for themselves. Returns NULL, or why the bundle is refused. */
const char *bundle_choose(BundleMember bundle, const Processor *device, BundleMember *chosen);
#endif
