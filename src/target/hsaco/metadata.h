/* metadata.h - the MessagePack map in a code object's note, which describes each kernel's arguments and limits. */
#ifndef BARRACUDA_HSACO_METADATA_H
#define BARRACUDA_HSACO_METADATA_H
#include "target/hsaco/read.h"
#include "target/hsaco/write.h"

/* A small value shares a byte with its tag. Each larger form is followed by those of twice the width. */
enum {
    PACK_SMALL_MAP = 0x80,
    PACK_SMALL_ARRAY = 0x90,
    PACK_SMALL_TEXT = 0xa0,
    PACK_NIL = 0xc0,
    PACK_FALSE = 0xc2,
    PACK_TRUE = 0xc3,
    PACK_UINT8 = 0xcc,
    PACK_TEXT8 = 0xd9,
    PACK_ARRAY16 = 0xdc,
    PACK_MAP16 = 0xde
};

void metadata_write(Buffer *out, const HsacoInput *input);
/* Adds the kernels to `object`, whose definitions are read. Leaves their descriptors to the caller.
 * Returns NULL or the reason for refusal. */
const char *metadata_read(Hsaco *object, const uint8_t *bytes, size_t size);
#endif
