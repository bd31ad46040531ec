/* How kernels hand their printf calls to the host. Both sides compile this file.
 *
 * The loader stores the address of a buffer in the variable __barracuda_output. The buffer is a header, then records.
 * A record is a head, the format, and each argument: a number in 8 bytes, or the characters of a string. Formats and
 * strings are terminated, and padded to a multiple of 8 bytes. */
#ifndef BARRACUDA_OUTPUT_FORMAT_H
#define BARRACUDA_OUTPUT_FORMAT_H

struct __barracuda_output_header {
    unsigned long long reserved; /* bytes claimed by records, those that did not fit included */
    unsigned long long capacity;
    unsigned long long assertion_failed;
};

struct __barracuda_output_record {
    unsigned size; /* written last */
    unsigned is_error;
};
#endif
