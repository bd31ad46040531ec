// transfer.cu - copies or fills a box of bytes. These processors take a 16-byte access at any alignment.
#include "transfer_job.h"

static __device__ void move_piece(char *to, const char *from, unsigned long room, unsigned word)
{
    if (room >= TRANSFER_PIECE_BYTES) {
        *(uint4 *)to = from ? *(const uint4 *)from : make_uint4(word, word, word, word);
        return;
    }
    for (unsigned i = 0; i < room; i++)
        to[i] = from ? from[i] : (char)(word >> i % 4 * 8);
}

extern "C" __global__ void __launch_bounds__(TRANSFER_THREADS) transfer(TransferJob job)
{
    unsigned column = (blockIdx.x << job.row_shift) + threadIdx.x % (1u << job.row_shift);
    unsigned row = blockIdx.y * (TRANSFER_THREADS >> job.row_shift) + (threadIdx.x >> job.row_shift);
    for (unsigned long z = blockIdx.z; z < job.depth; z += job.steps[2]) {
        for (unsigned long y = row; y < job.height; y += job.steps[1]) {
            char *to = job.to + y * job.to_row_pitch + z * job.to_slice_pitch;
            unsigned long source = y * job.from_row_pitch + z * job.from_slice_pitch;
            for (unsigned long x = column * TRANSFER_PIECE_BYTES; x < job.width; x += job.steps[0])
                move_piece(to + x, job.from ? job.from + source + x : nullptr, job.width - x, job.word);
        }
    }
}
