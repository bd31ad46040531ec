/* Which of two implicit conversions is better, [over.ics.rank].
 * Each rule gives a negative number if `a` is better, a positive one if `b` is, and 0 to leave it to the next. */
#include "front/sema/class.h"
#include "front/sema/init.h"

static int prefer_less(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int prefer_derived(Sema *s, Class *a, Class *b)
{
    return prefer_less(class_distance(s, a, b) < 0, class_distance(s, b, a) < 0);
}

/* If C derives from B and B from A, then C to B and B to A are both better than C to A, and that than C to void. */
static int prefer_nearer(Sema *s, const Conversion *a, const Conversion *b)
{
    if (!a->derived || !b->derived)
        return 0;
    if (a->derived != b->derived)
        return a->base == b->base ? -prefer_derived(s, a->derived, b->derived) : 0;
    return a->base && b->base ? prefer_derived(s, a->base, b->base) : prefer_less(!a->base, !b->base);
}

/* Of two that are the same but for a last step that adds qualifiers. */
static int prefer_shorter(const Conversion *a, const Conversion *b)
{
    bool are_alike = a->standard == RANK_EXACT || types_are_similar(a->target, b->target) ||
                     (a->derived && a->derived == b->derived && a->base == b->base);
    return are_alike ? prefer_less(a->adds_qualifiers, b->adds_qualifiers) : 0;
}

/* An rvalue prefers `T &&`, and a function `T &`. */
static int prefer_own_category(const Conversion *a, const Conversion *b)
{
    if (!a->reference || !b->reference || a->ignores_category || b->ignores_category)
        return 0;
    ReferenceKind preferred = a->target->kind == TYPE_FUNCTION ? REFERENCE_LVALUE : REFERENCE_RVALUE;
    return prefer_less(a->reference != preferred, b->reference != preferred);
}

static int prefer_less_qualified(const Conversion *a, const Conversion *b)
{
    if (a->target->unqualified == b->target->unqualified)
        return a->reference && b->reference
                   ? prefer_less(!keeps_qualifiers(a->target, b->target), !keeps_qualifiers(b->target, a->target))
                   : 0;
    if (!a->adds_qualifiers)
        return 0;
    return prefer_less(!adds_only_qualifiers(a->target, b->target), !adds_only_qualifiers(b->target, a->target));
}

static int compare_standard(Sema *s, const Conversion *a, const Conversion *b)
{
    int order = prefer_less(a->standard, b->standard);
    if (!order)
        order = prefer_less(a->is_pointer_to_bool, b->is_pointer_to_bool);
    if (!order)
        order = prefer_less(a->is_second_promotion, b->is_second_promotion);
    if (!order)
        order = prefer_nearer(s, a, b);
    if (!order)
        order = prefer_shorter(a, b);
    if (!order)
        order = prefer_own_category(a, b);
    return order ? order : prefer_less_qualified(a, b);
}

static int compare_conversions(Sema *s, const Conversion *a, const Conversion *b)
{
    if (a->is_initializer_list != b->is_initializer_list)
        return a->is_initializer_list ? -1 : 1;
    if (a->rank != b->rank && (a->rank >= RANK_USER || b->rank >= RANK_USER))
        return prefer_less(a->rank, b->rank);
    if (!a->target || !b->target)
        return 0;
    /* A list prefers the shorter of two arrays of one type. */
    if (a->target->kind == TYPE_ARRAY && b->target->kind == TYPE_ARRAY && a->target->length != b->target->length &&
        a->target->length && b->target->length && a->target->target->unqualified == b->target->target->unqualified)
        return prefer_less(a->target->length, b->target->length);
    if (a->rank == RANK_USER && (a->via != b->via || (!a->via && a->target->unqualified != b->target->unqualified)))
        return 0;
    return compare_standard(s, a, b);
}

Fit compare_fits(Sema *s, const Conversion *a, const Conversion *b, uint32_t count)
{
    bool has_better = false, has_worse = false;
    for (uint32_t i = 0; i < count; i++) {
        int order = compare_conversions(s, &a[i], &b[i]);
        has_better |= order < 0;
        has_worse |= order > 0;
    }
    if (has_better)
        return has_worse ? FIT_MIXED : FIT_BETTER;
    return has_worse ? FIT_WORSE : FIT_SAME;
}
