/* Joins code objects into a bundle. */
#include "target/hsaco/bundle.h"

Buffer bundle_write(Arena *arena, const BundleMember *objects, uint32_t count)
{
    Buffer out = {.arena = arena};
    buffer_extend(&out, sizeof(BundleHeader) + count * sizeof(BundleEntry));
    for (uint32_t i = 0; i < count; i++) {
        BundleEntry entry = {out.size, objects[i].size};
        memcpy(out.data + sizeof(BundleHeader) + i * sizeof entry, &entry, sizeof entry);
        buffer_append(&out, objects[i].bytes, objects[i].size);
        buffer_align(&out, 8);
    }
    BundleHeader header = {.version = BUNDLE_VERSION, .count = count, .size = out.size};
    memcpy(header.magic, BUNDLE_MAGIC, sizeof header.magic);
    memcpy(out.data, &header, sizeof header);
    return out;
}
