/* What a texture or surface object is: the address of one of these for each mipmap level, in device memory.
 * Both the runtime and device code compile this file. */
#ifndef BARRACUDA_TEXTURE_FORMAT_H
#define BARRACUDA_TEXTURE_FORMAT_H

struct __barracuda_image {
    char *texels;
    unsigned long long row_pitch, slice_pitch;
    int size[3]; /* at least 1; the last counts the layers or faces, if there are any */
    int channel_count, channel_bytes, channel_kind;

    int reads_normalized, has_normalized_coordinates, is_filtered;
    int address_mode[3];
    unsigned border[4]; /* as a fetch gives them: floats, or integers */

    int last_level, blends_levels;
    float level_bias, least_level, greatest_level;
};
#endif
