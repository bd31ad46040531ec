/* turns.c - the statements in which threads wait for each other: locks, flags, and meetings in different places.
 *
 * Every loop that waits says PAUSE, which is nothing on the device. On the host it lets the other threads run. */
#include "tests/generated/random/generator.h"

enum { MAX_WAITING_WEIGHT = 12, MOST_MEETINGS = 3 };

/* The two `offer` functions are the same meeting, and `offer_below` makes it at the bottom of a recursion. */
static const char *const library[][2] = {
    {"PAUSE", "#ifndef PAUSE\n#define PAUSE\n#endif\n"},
    {"PEEK", "#define PEEK(place) (*(volatile u32 *)(place))\n"},
    {"locks", "__device__ u32 locks[4][2];\n"},
    {"latches", "__shared__ u32 latches[2][2];\n"},
    {"flags", "__shared__ u32 flags[64];\n"},
    {"letters", "__shared__ u32 letters[64][2];\n"},
    {"try_lock", "__device__ __noinline__ bool try_lock(u32 *lock) { return !atomicExch(lock, 1); }\n"},
    {"take", "__device__ __noinline__ void take(u32 *lock) { while (atomicCAS(lock, 0, 1)) PAUSE; }\n"},
    {"take_below", ("__device__ u32 take_below(u32 *lock, u32 n) {\nif (n)\nreturn take_below(lock, n - 1) * 3 + n;\n"
                    "while (atomicOr(lock, 1))\nPAUSE;\nreturn 1;\n}\n")},
    {"take_late",
     "__device__ void take_late(u32 *lock) { do while (PEEK(lock)) PAUSE; while (atomicExch(lock, 1)); }\n"},
    {"give", "__device__ __noinline__ void give(u32 *lock) { atomicExch(lock, 0); }\n"},
    {"offer",
     "__device__ __noinline__ u32 offer(u32 m, u32 x, u32 n) { return __shfl_sync(m, x, lane_among(m, n), 32); }\n"},
    {"offer_more",
     "__device__ u32 offer_more(u32 m, u32 x, u32 n) { return __shfl_sync(m, x + 1, lane_among(m, n), 32); }\n"},
    {"offer_below",
     ("__device__ u32 offer_below(u32 m, u32 x, u32 n) {\nu32 kept[2] = {x, n};\nif (n % 4 == 0)\n"
      "return offer_more(m, x, n);\nu32 got = offer_below(m, x ^ 5, n - 1);\nreturn got * 7 + kept[got & 1];\n}\n")},
};

void emit_turn_library(Generator *generator)
{
    for (size_t index = 0; index < COUNT_OF(library); index++)
        emit_named(generator, library[index][0], library[index][1]);
}

void emit_turn_start(Generator *generator)
{
    emit_named(generator, "latches", "if (t < 2)\nlatches[t][0] = latches[t][1] = 0;\n__syncthreads();\n");
    emit_named(generator, "letters", "letters[t][0] = 0;\n__syncthreads();\n");
}

/* Anything that a thread can do by itself. */
static void emit_own_work(Generator *generator)
{
    const Context outer = generator->context;
    set_company(generator, UNKNOWN_THREADS, NULL);
    emit_statements(generator, choose(generator, 3));
    generator->context = outer;
}

static bool can_wait(Generator *generator)
{
    if (generator->context.holds_lock || generator->context.weight > MAX_WAITING_WEIGHT)
        return false;
    generator->context.spread = VARYING;
    generator->cost += 30 * generator->context.weight;
    return true;
}

/* Locks. Each guards one word of `totals`, and a shared one has a word for each block. */

static void emit_critical_section(Generator *generator)
{
    generator->context.holds_lock = true;
    emit(generator, U32, "__threadfence();\n{\nu32 before = %s;\n", one_in(generator, 2) ? "*sum" : "PEEK(sum)");
    emit_own_work(generator);
    emit(generator, U32, "PEEK(sum) = before + $u;\n}\n__threadfence();\n");
}

/* A ticket lock has other words than the rest, so it guards another sum. */
static void emit_ticket_lock(Generator *generator)
{
    emit(generator, U32, "{\nu32 *lock = locks[3], *sum = totals + 19, mine = atomicAdd(lock, 1u);\n");
    emit(generator, U32, "while (PEEK(lock + 1) != mine)\nPAUSE;\n");
    emit_critical_section(generator);
    emit(generator, U32, one_in(generator, 2) ? "atomicAdd(lock + 1, 1u);\n}\n" : "PEEK(lock + 1) = mine + 1;\n}\n");
}

/* One lane takes the lock for all in the mask, and they work under it together. None may still want it for itself. */
static void emit_shared_ownership(Generator *generator)
{
    emit(generator, U32, "{\nu32 *lock = locks[0];\nbool leads = t %% 32 == __ffs($M) - 1;\n__syncwarp($M);\n");
    emit(generator, U32, "if (leads)\nwhile (atomicCAS(lock, 0, 1))\nPAUSE;\n__syncwarp($M);\n__threadfence();\n");
    emit(generator, U32, "u32 part = __reduce_add_sync($M, $u);\nif (leads)\nPEEK(totals + 16) += part;\n");
    emit(generator, U32, "__threadfence();\n__syncwarp($M);\nif (leads)\natomicExch(lock, 0);\n}\n");
}

bool emit_lock(Generator *generator)
{
    static const char *const takes[] = {
        "while (atomicCAS(lock, 0, 1) != 0)\nPAUSE;\n",
        "while (atomicExch(lock, 1)) {\n__nanosleep(8);\nPAUSE;\n}\n",
        "do {\nwhile (PEEK(lock))\nPAUSE;\n} while (atomicCAS(lock, 0, 1));\n",
        "for (;;) {\nu32 seen = PEEK(lock);\nif (!seen && atomicCAS(lock, seen, 1) == seen)\nbreak;\nPAUSE;\n}\n",
        "while (!try_lock(lock))\nPAUSE;\n",
        "take(lock);\n",
        "h += take_below(lock, $u & 3);\n",
        "($c ? take : take_late)(lock);\n"};
    static const char *const gives[] = {"atomicExch(lock, 0);\n", "PEEK(lock) = 0;\n", "atomicAnd(lock, 0);\n",
                                        "atomicCAS(lock, 1, 0);\n", "give(lock);\n"};
    /* Spellings that keep the work inside the loop. The last holds a second lock, always the later of two. */
    static const char *const around[][2] = {
        {"for (bool done = false; !done;) {\nif (!atomicCAS(lock, 0, 1)) {\n",
         "done = true;\n} else {\nPAUSE;\n}\n}\n"},
        {"for (;;) {\nif (atomicExch(lock, 1)) {\nPAUSE;\ncontinue;\n}\n", "break;\n}\n"},
        {"while (atomicCAS(lock, 0, 1))\nPAUSE;\nwhile (atomicCAS(lock + 1, 0, 1))\nPAUSE;\n",
         "atomicExch(lock + 1, 0);\n"}};
    if (!can_wait(generator))
        return false;
    uint32_t form = choose(generator, 8 + COUNT_OF(around));
    if (form == 0) {
        emit_ticket_lock(generator);
        return true;
    }
    if (form == 1 && generator->context.company != UNKNOWN_THREADS && likes(generator, "warps")) {
        emit_shared_ownership(generator);
        return true;
    }
    emit(generator, U32, one_in(generator, 2) ? "{\nu32 which = $u & 1;\n" : "{\nu32 which = $2 - 1;\n");
    emit(generator, U32,
         one_in(generator, 3) ? "u32 *lock = latches[which], *sum = totals + 20 + 2 * blockIdx.x + which;\n"
                              : "u32 *lock = locks[which], *sum = totals + 16 + which;\n");
    emit(generator, U32, "%s", form < 8 ? takes[choose(generator, COUNT_OF(takes))] : around[form - 8][0]);
    emit_critical_section(generator);
    emit(generator, U32, "%s%s}\n", gives[choose(generator, COUNT_OF(gives))], form < 8 ? "" : around[form - 8][1]);
    return true;
}

/* Flags. */

/* Each thread waits for some that come before it in a shuffled order, as in a sparse triangular solve. */
static void emit_chain(Generator *generator)
{
    uint32_t flip = choose(generator, 64);
    emit(generator, U32, "{\nflags[t] = 0;\n__syncthreads();\nu32 rank = t ^ %u, got = 0;\n", flip);
    emit(generator, U32, "for (u32 step = $9 + $u %% 3; step <= rank; step = step * 5 + 1) {\n");
    emit(generator, U32, "while (!%s(&flags[(rank - step) ^ %u]%s))\nPAUSE;\n", flip % 3 ? "PEEK" : "atomicOr", flip,
         flip % 3 ? "" : ", 0");
    emit(generator, U32, "__threadfence_block();\ngot = got * 3 + board[(rank - step) ^ %u];\n}\n", flip);
    emit_own_work(generator);
    emit(generator, U32, "board[t] = got + $u;\n__threadfence_block();\nPEEK(&flags[t]) = 1;\nh = h * 33 + got;\n");
    emit_own_work(generator);
    emit(generator, U32, "__syncthreads();\n}\n");
}

/* A thread keeps its partner all through a program, so each mailbox has one writer and stays in order. */
static void emit_mailboxes(Generator *generator)
{
    static const char *const halves[] = {
        ("while (PEEK(&letters[t ^ pair][0]))\nPAUSE;\n__threadfence_block();\nletters[t ^ pair][1] = $u;\n"
         "__threadfence_block();\nPEEK(&letters[t ^ pair][0]) = 1;\n"),
        ("while (!PEEK(&letters[t][0]))\nPAUSE;\n__threadfence_block();\nh = h * 33 + letters[t][1];\n"
         "__threadfence_block();\nPEEK(&letters[t][0]) = 0;\n")};
    uint32_t first = choose(generator, 2), count = 1 + choose(generator, 3);
    generator->context.weight *= count;
    emit(generator, U32, "{\nint pair = %u;\nif (t & pair) {\n", 1u << generator->taste % 6);
    for (uint32_t side = 0; side < 2; side++) {
        emit(generator, U32, "for (int letter = 0; letter < %u; letter++) {\n%s", count, halves[side ^ first]);
        emit_own_work(generator);
        emit(generator, U32, side ? "}\n}\n}\n" : "}\n} else {\n");
    }
}

/* Each lane meets the one below it and then the one above, so neighbours come to one call with different masks. */
static void emit_neighbours(Generator *generator)
{
    emit(generator, U32, "for (int lane = t %% 32, side = !lane; side < 2 - (lane == 31); side++) {\n");
    emit(generator, U32, "h = h * 33 + __shfl_sync(3u << (lane - 1 + side), $u, lane - 1 + 2 * side, 32);\n}\n");
}

bool emit_wait(Generator *generator)
{
    static void (*const forms[])(Generator *) = {emit_chain, emit_chain, emit_mailboxes, emit_mailboxes,
                                                 emit_neighbours};
    if (generator->context.company != WHOLE_BLOCK || !can_wait(generator))
        return false;
    forms[choose(generator, COUNT_OF(forms))](generator);
    return true;
}

/* Meetings. All the lanes make the same kinds in the same order, each in a place of its own. */

typedef enum { SHUFFLE, WIDE_SHUFFLE, BALLOT, MATCH, SUM, LARGEST, SYNC, BARRIER, COUNTED_BARRIER, MEETING_KINDS } Kind;

static void emit_meeting(Generator *generator, Kind kind)
{
    static const char *const shuffles[] = {"__shfl_sync($M, $u, lane_among($M, $u), 32)", "offer($M, $u, $u)",
                                           "offer_below($M, $u, $u)", "($c ? offer : offer_more)($M, $u, $u)"};
    static const char *const calls[] = {[WIDE_SHUFFLE] = "fold(__shfl_sync($M, $l, lane_among($M, $u), 32))",
                                        [BALLOT] = "(__ballot_sync($M, $c) & $M)",
                                        [MATCH] = "__match_any_sync($M, $u & 3)",
                                        [SUM] = "__reduce_add_sync($M, $u)",
                                        [LARGEST] = "__reduce_max_sync($M, $u)",
                                        [SYNC] = "(__syncwarp($M), 1)"};
    if (kind >= BARRIER) {
        const char *barrier = kind == BARRIER ? "__barrier_sync(0);\n" : "__barrier_sync_count(1, 64);\n";
        emit(generator, U32, "board[t] = $u;\n%sh = h * 33 + board[$u & 63];\n%s", barrier, barrier);
        return;
    }
    const char *call = kind == SHUFFLE ? shuffles[choose(generator, 6) % COUNT_OF(shuffles)] : calls[kind];
    emit(generator, U32, one_in(generator, 8) ? "(void)%s;\n" : "h = h * 33 + %s;\n", call);
}

static void emit_meetings(Generator *generator, const Kind *kinds, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        if (one_in(generator, 3))
            emit_own_work(generator);
        emit_meeting(generator, kinds[index]);
    }
    emit_own_work(generator);
}

bool emit_scattered_meetings(Generator *generator)
{
    if (generator->context.company == UNKNOWN_THREADS || !can_wait(generator))
        return false;
    Kind kinds[MOST_MEETINGS] = {0};
    uint32_t count = 1 + choose(generator, MOST_MEETINGS), early = choose(generator, count + 1),
             id = generator->next_id++;
    for (uint32_t index = 0; index < count; index++)
        kinds[index] = choose(generator, generator->context.company == WHOLE_BLOCK ? MEETING_KINDS : BARRIER);
    switch (choose(generator, 4)) {
    case 0:
        emit(generator, U32, "switch ($u %% 3) {\n");
        for (uint32_t arm = 0; arm < 3; arm++) {
            emit(generator, U32, "case %u:;\n", arm);
            emit_meetings(generator, kinds, count);
            emit(generator, U32, "break;\n");
        }
        break;
    case 1: /* in different iterations */
        generator->context.weight *= 3;
        emit(generator, U32, "for (u32 trip = 0, turn%u = $u %% 3; trip < 3; trip++) {\nif (trip == turn%u) {\n", id,
             id);
        emit_meetings(generator, kinds, count);
        emit(generator, U32, "}\n");
        emit_own_work(generator);
        break;
    case 2: /* some lanes make the first few early, and the others catch up */
        emit(generator, U32, "{\nbool early%u = $c;\nif (early%u) {\n", id, id);
        emit_meetings(generator, kinds, early);
        emit(generator, U32, "}\n");
        emit_own_work(generator);
        emit(generator, U32, "if (!early%u) {\n", id);
        emit_meetings(generator, kinds, early);
        emit(generator, U32, "}\n");
        emit_meetings(generator, kinds + early, count - early);
        break;
    default:
        emit(generator, U32, "if ($c) {\n");
        emit_meetings(generator, kinds, count);
        emit(generator, U32, "} else {\n");
        emit_meetings(generator, kinds, count);
    }
    emit(generator, U32, "}\n");
    return true;
}

void emit_turns(Generator *generator)
{
    static bool (*const forms[])(Generator *) = {emit_lock, emit_wait, emit_scattered_meetings,
                                                 emit_scattered_meetings};
    const Context outer = generator->context;
    uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
    generator->statement_budget += 4;
    forms[choose(generator, COUNT_OF(forms))](generator);
    program_close(&generator->program, piece);
    generator->context = outer;
}

/* The mask names lanes that may have returned, or that do so in place of coming. */
void emit_meeting_of_survivors(Generator *generator)
{
    if (likes(generator, "survivors"))
        emit_optional(generator, "if ($c) {\nh += __ballot_sync(ALL, $c);\n} else if ($c) {\nown[0] = h;\nreturn;\n"
                                 "} else {\nh -= __ballot_sync(ALL, $c);\n}\n");
}
