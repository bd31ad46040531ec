/* Finds the closest name by edit distance. */
#include "base/spelling.h"

#include <ctype.h>

enum { LONGEST_SUGGESTED = 63 };

/* Counts insertions, deletions, replacements and swaps of neighbours; case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_SUGGESTED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], before[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

SpellingSearch spelling_search(const char *wanted)
{
    size_t length = strlen(wanted);
    return (SpellingSearch){wanted, NULL, length > LONGEST_SUGGESTED ? 0 : (length + 1) / 4 + 1};
}

void spelling_consider(SpellingSearch *search, const char *name)
{
    size_t length = strlen(name), wanted = strlen(search->wanted);
    if (length > LONGEST_SUGGESTED || MAX(length, wanted) - MIN(length, wanted) >= search->distance ||
        !strcmp(name, search->wanted))
        return;
    size_t distance = edit_distance(search->wanted, wanted, name, length);
    if (distance < search->distance)
        *search = (SpellingSearch){search->wanted, name, distance};
}
