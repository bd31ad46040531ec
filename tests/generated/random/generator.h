/* generator.h - the state of the kernel generator, and the patterns that it writes code with.
 *
 * A kernel has one result by construction. Expressions have no side effects and guard their own operands. A thread
 * writes only its own memory, apart from commutative updates, which are atomic or under a lock, and exchanges that
 * barriers or flags order. Barriers and warp operations appear only where it is known which threads arrive, and no
 * jump leaves such a place divergently.
 *
 * In a pattern for the type T, these stand for generated text:
 *
 *   $T  T itself          $U  u32, or u64 if T is as wide     $m  the bits in $U, less one
 *   $e  a value of T      $a  of any integer type             $u $i $l $f $d $c  of u32, i32, u64, f32, f64, bool
 *   $k  a constant        $n  one that is safe to divide by   $s  a shift count    $1 to $9  from 1 to that digit
 *   $v $w  two variables as T, each the same all through the pattern
 *   $x  an index from -200 to 200, linear in the loop counters and the thread's number
 *   $y  an index from 0 to 31, a loop counter plus a constant     $S  a strip: at least 32 elements of one thread
 *   $R  a record          $M  the mask of the lanes that are here */
#ifndef BARRACUDA_TESTS_RANDOM_GENERATOR_H
#define BARRACUDA_TESTS_RANDOM_GENERATOR_H
#include "tests/generated/random/program.h"

typedef enum { BOOL, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, TYPE_COUNT } Type;

/* How much a value may differ between threads. */
typedef enum {
    UNIFORM,       /* the same in every thread of a block */
    SEEMS_UNIFORM, /* made from uniform values, but perhaps under divergent control */
    VARYING
} Spread;

/* Which threads are known to be at a point together. */
typedef enum { WHOLE_BLOCK, MASKED_LANES, UNKNOWN_THREADS } Company;

typedef struct {
    const char *pattern;
    Type type;
    Spread spread;
    bool is_writable, is_counter;
    bool is_addressable; /* and lives as long as its function */
} Place;

typedef struct {
    const char *name;
    uint32_t signature; /* the seed of its parameter types */
    Type result;
    bool needs_whole_block, is_recursive;
    uint32_t statements, cost;
} Function;

/* What nests with the code. */
typedef struct {
    Company company;
    const char *mask;
    Spread spread;   /* of the expressions being written */
    uint32_t weight; /* the most times that this point is reached in one call */
    uint32_t nesting;
    uint32_t place_count, record_count;
    bool holds_lock; /* so it may take no other, and make no call */
    bool can_break, can_continue, can_return;
    uint32_t first_label, label_count; /* those in reach */
} Context;

typedef struct {
    uint32_t group, section; /* a jump spends the fuel of its group */
} Label;

typedef struct {
    Program program;
    Arena *arena;
    uint64_t seed, taste; /* the taste decides which patterns this program never uses */
    uint32_t next_id, expression_depth;
    uint32_t statement_budget, statements, cost; /* of the current function */
    Type element;                                /* of the strips */
    bool wants_turns;
    bool is_one_dimensional; /* the block */
    Context context;
    VEC(Place) places;
    VEC(const char *) records;
    VEC(Label) labels;
    VEC(Function) functions;
    const Function *current; /* NULL in the kernel */
} Generator;

extern const char *const type_names[TYPE_COUNT];

uint32_t choose(Generator *generator, uint32_t count);
bool one_in(Generator *generator, uint32_t count);
/* Whether this program uses the feature, of which a program has about two thirds. */
bool likes(const Generator *generator, const char *feature);
Type choose_type(Generator *generator);
/* NULL if a few tries find none that is accepted. */
const Place *choose_place(Generator *generator, bool (*accepts)(const Generator *, const Place *));
void add_place(Generator *generator, Place place);
void add_record(Generator *generator, const char *pattern);

/* Formats, then expands the pattern. */
void emit(Generator *generator, Type type, const char *format, ...) PRINTF_LIKE(3, 4);
/* A statement that adds a place's value to the hash `h`. */
void emit_observation(Generator *generator, Place place);
void emit_statements(Generator *generator, uint32_t count);
/* From here on, no jump may leave. */
void set_company(Generator *generator, Company company, const char *mask);
/* The statements of turns.c. Each returns false if it does not fit here. */
bool emit_lock(Generator *generator);
bool emit_wait(Generator *generator);
bool emit_scattered_meetings(Generator *generator);
/* One of those, where the whole block is. */
void emit_turns(Generator *generator);
/* Their variables and functions, and what a kernel does for them at its start and its end. */
void emit_turn_library(Generator *generator);
void emit_turn_start(Generator *generator);
void emit_meeting_of_survivors(Generator *generator);
/* A declaration that the shrinker keeps while its name is in use, and a statement that it may drop. */
void emit_named(Generator *generator, const char *name, const char *pattern);
void emit_optional(Generator *generator, const char *pattern);
void emit_simple_statement(Generator *generator);
void emit_call(Generator *generator, const Function *callee, const char *target, const char *depth);
/* Declares variables, and returns the number of the first one's place. */
uint32_t emit_variables(Generator *generator, uint32_t count);
void emit_observations(Generator *generator, uint32_t first_place);
/* The type of parameter `index`, TYPE_COUNT for a record, or false after the last. */
bool parameter_type(uint32_t signature, uint32_t index, Type *type);
#endif
