/* transfer_job.h - the argument of the kernel that copies and fills. Both sides compile this file. */
#ifndef BARRACUDA_RUNTIME_HSA_TRANSFER_JOB_H
#define BARRACUDA_RUNTIME_HSA_TRANSFER_JOB_H

/* A thread moves a piece of a row at a time. */
enum { TRANSFER_THREADS = 256, TRANSFER_PIECE_BYTES = 16 };

typedef struct {
    char *to;
    const char *from; /* NULL for a fill */
    unsigned long to_row_pitch, to_slice_pitch, from_row_pitch, from_slice_pitch;
    unsigned long width, height, depth;
    unsigned steps[3];  /* what the whole grid covers: bytes, rows and slices */
    unsigned row_shift; /* 1 << row_shift of a block's threads share a row */
    unsigned word;      /* of a fill */
} TransferJob;
#endif
