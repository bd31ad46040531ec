/* main.c - runs a generated kernel on the host, and prints its .expected file. The argument is the kernel's source.
 *
 * The threads of a block are coroutines, so each runs on its own, as far as it can. If they fail to meet where they
 * should, the exit status is 1. */
#include "tests/generated/random/host/cuda.h"
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { BLOCKS = 2, THREADS = 64, LANES = 32, STACK_BYTES = 256 << 10, SALT = 77 };
/* The kinds of meeting, beside a barrier, whose kind is its line. */
enum { ANY_BARRIER = -1, BALLOT = -2, SHUFFLES = -10, REDUCTIONS = -20 };

typedef struct {
    ucontext_t context;
    bool has_ended;
    int kind;       /* of the meeting at which it waits, or 0 */
    uint64_t party; /* for whom */
    uint64_t offered, received[THREADS];
} Thread;

HostIndex threadIdx, blockIdx, blockDim;
static unsigned thread_count, current;
uint64_t host_old, host_new;
static Thread threads[THREADS];
static ucontext_t scheduler;
static unsigned in[512], out[BLOCKS * THREADS * 8], totals[24];

static void fail(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

/* Threads that have ended are not waited for. */
static uint64_t survivors_in(uint64_t party)
{
    for (unsigned i = 0; i < THREADS; i++)
        party &= ~((uint64_t)(i >= thread_count || threads[i].has_ended) << i);
    return party;
}

static void try_meeting(int kind, uint64_t party)
{
    uint64_t present = survivors_in(party);
    for (unsigned i = 0; i < THREADS; i++)
        if (present >> i & 1 && (threads[i].kind != kind || threads[i].party != party))
            return;
    for (unsigned i = 0; i < THREADS; i++) {
        for (unsigned from = 0; present >> i & 1 && from < THREADS; from++)
            threads[i].received[from] = present >> from & 1 ? threads[from].offered : 0;
        threads[i].kind = present >> i & 1 ? 0 : threads[i].kind;
    }
}

void host_pause(void)
{
    swapcontext(&threads[current].context, &scheduler);
}

/* Returns what each thread of the party offered. */
static const uint64_t *meet(int kind, uint64_t party, uint64_t offered)
{
    Thread *self = &threads[current];
    if (!(party >> current & 1))
        fail("a thread is not in its own mask");
    self->kind = kind;
    self->party = party;
    self->offered = offered;
    try_meeting(kind, party);
    if (self->kind)
        host_pause();
    return self->received;
}

static const uint64_t *meet_in_warp(int kind, unsigned mask, uint64_t offered)
{
    unsigned first = current / LANES * LANES;
    return meet(kind, (uint64_t)mask << first, offered) + first;
}

unsigned host_barrier(int line, bool vote)
{
    const uint64_t *votes = meet(line ? line : ANY_BARRIER, UINT64_MAX, vote);
    unsigned count = 0;
    for (unsigned i = 0; i < THREADS; i++)
        count += (unsigned)votes[i];
    return count;
}

unsigned host_ballot(unsigned mask, bool vote)
{
    const uint64_t *votes = meet_in_warp(BALLOT, mask, vote);
    unsigned ballot = 0;
    for (unsigned i = 0; i < LANES; i++)
        ballot |= (unsigned)votes[i] << i;
    return ballot;
}

uint64_t host_shuffle(HostShuffle kind, unsigned mask, uint64_t value, unsigned operand, unsigned width)
{
    unsigned lane = current % LANES, first = lane / width * width, source = lane;
    if (kind == HOST_INDEXED)
        source = first + operand % width;
    else if (kind == HOST_UP && lane >= first + operand)
        source = lane - operand;
    else if (kind == HOST_DOWN && lane + operand < first + width)
        source = lane + operand;
    else if (kind == HOST_XOR && (lane ^ operand) < first + width)
        source = lane ^ operand;
    if (!(mask >> source & 1))
        fail("a shuffle reads a lane outside its mask");
    return meet_in_warp(SHUFFLES + (int)kind, mask, value)[source];
}

unsigned host_reduce(HostReduction kind, unsigned mask, unsigned value)
{
    const uint64_t *values = meet_in_warp(REDUCTIONS + (int)kind, mask, value);
    unsigned result = 0;
    for (unsigned i = 0; i < LANES; i++) {
        if (!(mask >> i & 1))
            continue;
        if (kind == HOST_MATCH)
            result |= (unsigned)(values[i] == value) << i;
        else
            result = (unsigned)(kind == HOST_SUM ? result + values[i] : max(result, values[i]));
    }
    return result;
}

int host_count_ones(uint64_t value)
{
    return value ? (int)(value & 1) + host_count_ones(value >> 1) : 0;
}

int host_bit_length(uint64_t value)
{
    return value ? 1 + host_bit_length(value >> 1) : 0;
}

int host_first_one(uint64_t value)
{
    return host_bit_length(value & -value);
}

unsigned __brev(unsigned value)
{
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors)
{
    unsigned result = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        result |= (unsigned)(((uint64_t)high << 32 | low) >> 8 * (selectors >> 4 * byte & 7) & 0xff) << 8 * byte;
    return result;
}

uint64_t __umul64hi(uint64_t a, uint64_t b)
{
    uint64_t high = 0;
    for (unsigned bit = 0; bit < 64; bit++) {
        uint64_t sum = high + (b >> bit & 1 ? a : 0);
        high = sum >> 1 | (uint64_t)(sum < high) << 63;
    }
    return high;
}

unsigned __float_as_uint(float value)
{
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

double host_min(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

unsigned __usad(unsigned a, unsigned b, unsigned addend)
{
    return max(a, b) - min(a, b) + addend;
}

unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return (unsigned)(((uint64_t)high << 32 | low) << shift % 32 >> 32);
}

unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return (unsigned)(((uint64_t)high << 32 | low) >> shift % 32);
}

unsigned __dp4a(unsigned a, unsigned b, unsigned addend)
{
    for (unsigned shift = 0; shift < 32; shift += 8)
        addend += (a >> shift & 0xff) * (b >> shift & 0xff);
    return addend;
}

float __saturatef(float value)
{
    return value > 1 ? 1 : value > 0 ? value : 0;
}

static void run_thread(void)
{
    run(in, out, totals, SALT);
    threads[current].has_ended = true;
    for (unsigned i = 0; i < thread_count; i++)
        if (threads[i].kind)
            try_meeting(threads[i].kind, threads[i].party);
}

static void start_thread(Thread *thread, char *stack)
{
    thread->has_ended = false;
    getcontext(&thread->context);
    thread->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    thread->context.uc_link = &scheduler;
    makecontext(&thread->context, run_thread, 0);
}

static bool run_ready_threads(void)
{
    static bool has_run;
    has_run = false;
    for (current = 0; current < thread_count; current++) {
        if (threads[current].has_ended || threads[current].kind)
            continue;
        has_run = true;
        threadIdx =
            (HostIndex){current % blockDim.x, current / blockDim.x % blockDim.y, current / blockDim.x / blockDim.y};
        swapcontext(&scheduler, &threads[current].context);
    }
    return has_run;
}

static void run_block(void)
{
    static char stacks[THREADS][STACK_BYTES];
    for (unsigned i = 0; i < thread_count; i++)
        start_thread(&threads[i], stacks[i]);
    while (run_ready_threads())
        continue;
    for (unsigned i = 0; i < thread_count; i++)
        if (!threads[i].has_ended)
            fail("threads wait for each other in different places");
}

/* What follows `key` in the source. */
static char *text_after(const char *path, const char *key)
{
    static char line[4096];
    FILE *file = fopen(path, "r");
    char *found = NULL;
    while (file && !found && fgets(line, sizeof line, file))
        found = strstr(line, key);
    if (!found)
        fail("the kernel lacks a directive");
    fclose(file);
    return found + strlen(key);
}

static void read_input(char *next)
{
    unsigned count = 0;
    for (; *next == ' ' && count < 512; count++)
        in[count] = (unsigned)strtoul(next, &next, 10);
    for (unsigned i = count; i < 512; i++)
        in[i] = in[i - count];
}

static void read_block(char *next)
{
    blockDim.x = (unsigned)strtoul(next, &next, 10);
    blockDim.y = *next == ',' ? (unsigned)strtoul(next + 1, &next, 10) : 1;
    blockDim.z = *next == ',' ? (unsigned)strtoul(next + 1, &next, 10) : 1;
    thread_count = blockDim.x * blockDim.y * blockDim.z;
    if (!thread_count || thread_count > THREADS)
        fail("the block has the wrong size");
}

static void print_buffer(const char *name, const unsigned *words, size_t count)
{
    printf("%s", name);
    for (size_t i = 0; i < count; i++)
        printf(" %u", words[i]);
    printf("\n");
}

int main(int argc, char **argv)
{
    const char *source = argc == 2 ? argv[1] : "";
    read_input(text_after(source, "512 values"));
    read_block(text_after(source, "block="));
    for (blockIdx.x = 0; blockIdx.x < BLOCKS; blockIdx.x++)
        run_block();
    print_buffer("out", out, sizeof out / sizeof *out);
    print_buffer("totals", totals, sizeof totals / sizeof *totals);
    return 0;
}
