/* places.h - the page's tables of source files and of places in them. */
#ifndef BARRACUDA_EXPLAIN_PLACES_H
#define BARRACUDA_EXPLAIN_PLACES_H
#include "base/buffer.h"
#include "base/map.h"
#include "base/source.h"

/* The items of two JSON arrays. A file is {path, text}, and has no text if it is the compiler's own.
 * A place is [file, line, column], and if it was inlined also the place of the call and the function's name. */
typedef struct {
    Sources *sources;
    Buffer files, places;
    Map file_numbers, place_numbers;
} Places;

/* `first` becomes file 0. */
Places places_begin(Sources *sources, const SourceFile *first);
/* Counts from 1; 0 is nowhere. */
uint32_t places_number(Places *places, SourceLoc loc);
/* Whether `loc` lies in a file whose text is in the table. */
bool places_show(const Places *places, SourceLoc loc);
#endif
