/* Checks a bundle, and picks the code object in it that suits a processor best. */
#include "target/hsaco/bundle.h"

#include "target/hsaco/elf.h"
#include "target/hsaco/read.h"

size_t bundle_size(const void *bytes)
{
    BundleHeader header;
    if (strncmp(bytes, BUNDLE_MAGIC, sizeof header.magic) != 0)
        return hsaco_file_size(bytes);
    memcpy(&header, bytes, sizeof header);
    return header.version == BUNDLE_VERSION ? header.size : sizeof header;
}

bool runs_on(const Processor *built_for, const Processor *device)
{
    return built_for == device || (built_for->traits & FEATURE_GENERIC && built_for->generation == device->generation);
}

static const Processor *processor_of(BundleMember object)
{
    ElfHeader header;
    if (object.size < sizeof header)
        return NULL;
    memcpy(&header, object.bytes, sizeof header);
    return processor_with_elf_flags(header.flags);
}

/* 2 if it was built for this very processor, 1 if it runs there all the same, and otherwise 0. */
static int suitability(BundleMember object, const Processor *device)
{
    const Processor *built_for = processor_of(object);
    if (!built_for || !device)
        return 0;
    return built_for == device ? 2 : runs_on(built_for, device);
}

const char *bundle_choose(BundleMember bundle, const Processor *device, BundleMember *chosen)
{
    const uint8_t *bytes = bundle.bytes;
    BundleHeader header;
    *chosen = bundle;
    if (bundle.size < sizeof header || memcmp(bytes, BUNDLE_MAGIC, sizeof header.magic) != 0)
        return NULL;
    memcpy(&header, bytes, sizeof header);
    if (header.version != BUNDLE_VERSION)
        return "the bundle of code objects comes from another version of barracuda";
    if (!header.count || !range_fits(sizeof header, header.count * sizeof(BundleEntry), bundle.size))
        return "the bundle of code objects is malformed";
    for (uint32_t i = 0; i < header.count; i++) {
        BundleEntry entry;
        memcpy(&entry, bytes + sizeof header + i * sizeof entry, sizeof entry);
        if (!range_fits(entry.offset, entry.size, bundle.size))
            return "the bundle of code objects is cut short";
        BundleMember object = {bytes + entry.offset, entry.size};
        if (i == 0 || suitability(object, device) > suitability(*chosen, device))
            *chosen = object;
    }
    return NULL;
}

const Processor *bundle_first_processor(BundleMember bundle)
{
    BundleMember first;
    return bundle_choose(bundle, NULL, &first) ? NULL : processor_of(first);
}
