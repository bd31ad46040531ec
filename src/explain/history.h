/* history.h - one function's text after each pass, kept as its differences from the stage before.
 *
 * A stage is the JSON {pass, rows, runs}. `rows` are its new lines, each [key, place, text]. `runs` are pairs: where
 * to copy from in the stage before, or -1 to take new rows, and how many. A pass that was left out has only `pass`. */
#ifndef BARRACUDA_EXPLAIN_HISTORY_H
#define BARRACUDA_EXPLAIN_HISTORY_H
#include "explain/places.h"

/* An instruction or a label. It keeps its key while passes rewrite and move it. */
typedef struct {
    uint32_t key;
    uint32_t number; /* of an IR value or block, which it keeps too */
    /* As it was last seen. */
    uint32_t stage, index;
    SourceLoc loc;
    const char *text;
} Row;

typedef struct {
    int64_t from, count;
} RowRun;

typedef struct {
    Places *places;
    Buffer json; /* the items of an array */
    Buffer text; /* the caller prints each row here */
    uint32_t key_count, stage, row_count, previous_row_count;
    VEC(RowRun) runs;
} History;

Row *history_new_row(History *history);
/* The row that `rows` has for this object, which is new if it had none. */
Row *history_row_for(History *history, Map *rows, const void *object);

void history_skip(History *history, uint32_t pass);
void history_begin(History *history, uint32_t pass);
/* Takes what is in `text` as the stage's next row. */
void history_add(History *history, Row *row, SourceLoc loc);
/* Whether the rows of this stage are those of the one before. */
bool history_is_unchanged(const History *history);
/* The caller may then add members to the stage, and closes it with a brace. */
void history_end_rows(History *history);
#endif
