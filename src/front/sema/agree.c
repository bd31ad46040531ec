#include "front/sema/agree.h"

#include "front/sema/class.h"
#include "front/sema/layout.h"

#include <inttypes.h>

enum { SHOWN_MEMBERS = 12 };

/* A named member of a class, of one of its bases, or of an anonymous member. */
typedef struct {
    const Field *field;
    uint64_t bit_offset, bits;
} Member;

typedef VEC(Member) MemberVec;

typedef struct {
    const Type *device, *host;
} Pair;

typedef struct {
    Agreement *agreement;
    Arena *arena;
    SourceLoc loc;
    const char *subject;
    VEC(Pair) pending;
} Comparison;

bool agree_rules_are_usual(const HostLayoutRules *rules)
{
    return !rules->pack && rules->small_enum_bytes == type_scalar_size(TYPE_INT) &&
           rules->wchar_bytes == type_scalar_size(TYPE_WCHAR) &&
           rules->long_double_bytes == type_scalar_size(TYPE_LONG_DOUBLE);
}

static bool needs_more_than_16_bits(const Enum *enumeration)
{
    for (const Binding *binding = enumeration->scope ? enumeration->scope->newest : NULL; binding;
         binding = binding->previous) {
        int64_t value = (int64_t)((const Enumerator *)binding->decl)->value->as.integer;
        if (value < INT16_MIN || value > UINT16_MAX)
            return true;
    }
    return false;
}

/* Our reading of host code follows the usual rules. This says how the host compiler's differ for a scalar, or NULL. */
static const char *flag_that_shrinks(const HostLayoutRules *rules, const Type *type)
{
    const Enum *enumeration = type->enumeration;
    if (enumeration && !enumeration->is_fixed && rules->small_enum_bytes < layout_size(type) &&
        !needs_more_than_16_bits(enumeration))
        return "-fshort-enums";
    if (type->kind == TYPE_WCHAR && rules->wchar_bytes != layout_size(type))
        return "-fshort-wchar";
    return type->kind == TYPE_LONG_DOUBLE && rules->long_double_bytes != layout_size(type) ? "-mlong-double-64" : NULL;
}

static void list_members(Arena *arena, const Class *class, uint64_t bit_offset, MemberVec *members)
{
    for (uint32_t i = 0; i < class->bases.count; i++)
        list_members(arena, class->bases.items[i].class, bit_offset + 8 * layout_base_offset(class, i), members);
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        Member member = {field, bit_offset + layout_field(field)->bit_offset,
                         field->is_bit_field ? field->bit_width : 8 * layout_size(field->type)};
        if (field->decl.name)
            VEC_PUSH(arena, members, member);
        else if (field->type->class)
            list_members(arena, field->type->class, member.bit_offset, members);
    }
}

static const char *place_text(Arena *arena, const Member *member)
{
    bool is_bits = member->field->is_bit_field;
    uint64_t unit = is_bits ? 1 : 8, first = member->bit_offset / unit, count = member->bits / unit;
    if (count < 2)
        return arena_printf(arena, "%s %" PRIu64, is_bits ? "bit" : "byte", first);
    return arena_printf(arena, "%s %" PRIu64 " to %" PRIu64, is_bits ? "bits" : "bytes", first, first + count - 1);
}

static void show_class(const Comparison *c, const Class *class, const char *side)
{
    MemberVec members = {0};
    list_members(c->arena, class, 0, &members);
    Buffer text = {.arena = c->arena};
    for (uint32_t i = 0; i < MIN(members.count, SHOWN_MEMBERS); i++)
        buffer_printf(&text, "%s '%s' in %s", i ? "," : ":", members.items[i].field->decl.name->text,
                      place_text(c->arena, &members.items[i]));
    diag_note(c->agreement->diags, class->decl.loc, "in %s code it has %" PRIu64 " bytes, aligned to %u%s%s", side,
              class->layout->size, class->layout->alignment, buffer_text(&text),
              members.count > SHOWN_MEMBERS ? ", ..." : "");
}

/* Returns false. */
static bool report(const Comparison *c, Pair pair, const char *difference)
{
    diag_error(c->agreement->diags, c->loc, "%s depends on the layout of '%s', %s", c->subject,
               type_text(c->arena, pair.device->unqualified), difference);
    if (pair.host->class && pair.device->class) {
        show_class(c, pair.host->class, "host");
        show_class(c, pair.device->class, "device");
    }
    return false;
}

static bool same_name(const Decl *a, const Decl *b)
{
    return a->name && b->name ? name_is(a->name, b->name->text) : a->name == b->name;
}

static bool same_place(const Member *a, const Member *b)
{
    return a->bit_offset == b->bit_offset && a->bits == b->bits;
}

/* Several bases may have a member of one name. Then the one in the same base counts, and of those the one in place. */
static const Member *find_partner(const Comparison *c, const Member *member, const MemberVec *others)
{
    const Member *best = NULL;
    int best_score = -1;
    for (const Member *other = others->items; other < others->items + others->count; other++) {
        if (!same_name(&other->field->decl, &member->field->decl))
            continue;
        bool same_owner =
            !strcmp(decl_text(c->arena, other->field->decl.parent), decl_text(c->arena, member->field->decl.parent));
        int score = 2 * same_owner + same_place(other, member);
        if (score > best_score) {
            best = other;
            best_score = score;
        }
    }
    return best;
}

static bool compare_members(Comparison *c, Pair pair)
{
    MemberVec device = {0}, host = {0};
    list_members(c->arena, pair.device->class, 0, &device);
    list_members(c->arena, pair.host->class, 0, &host);
    for (uint32_t i = 0; i < device.count; i++) {
        const Member *member = &device.items[i], *partner = host.count ? find_partner(c, member, &host) : NULL;
        if (partner && !same_place(member, partner))
            return report(c, pair,
                          arena_printf(c->arena, "whose member '%s' is in %s in host code, but in %s in device code",
                                       member->field->decl.name->text, place_text(c->arena, partner),
                                       place_text(c->arena, member)));
        if (partner && !member->field->is_bit_field)
            VEC_PUSH(c->arena, &c->pending, ((Pair){member->field->type, partner->field->type}));
    }
    return true;
}

static void complete_class(Sema *s, void *class)
{
    class_is_complete(s, class, ((Class *)class)->decl.loc);
}

static bool has_layout(const Type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->target)
        if (type->is_unbounded)
            return false;
    if (type->class)
        return type->class->progress == PROGRESS_DONE && type->class->layout && !type->class->decl.problem;
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

static bool points(const Type *type)
{
    return type->kind == TYPE_POINTER || type_is_reference(type);
}

/* A pointer to one class here and to another there is a handle, which only one side looks into. */
static bool is_same_pointee(const Type *device, const Type *host)
{
    if (!device->class || !host->class)
        return !device->class && !host->class;
    return same_name(&device->class->decl, &host->class->decl);
}

static bool compare(Comparison *c, Pair pair)
{
    const Type *device = pair.device, *host = pair.host;
    bool are_arrays = device->kind == TYPE_ARRAY && host->kind == TYPE_ARRAY;
    if (are_arrays || (points(device) && points(host) && is_same_pointee(device->target, host->target)))
        VEC_PUSH(c->arena, &c->pending, ((Pair){device->target, host->target}));
    if (!has_layout(device))
        return true;
    Class *element = type_element((Type *)host)->class;
    if (element)
        sema_try(c->agreement->host->sema, complete_class, element);
    if (!has_layout(host))
        return true;
    if (device->class && host->class) {
        void **was_compared = map_slot(c->arena, &c->agreement->compared, POINTER_KEY(device->class));
        if (*was_compared == host->class)
            return true;
        *was_compared = host->class;
    }
    if (layout_size(device) != layout_size(host))
        return report(c, pair,
                      arena_printf(c->arena, "which has %" PRIu64 " bytes in host code, but %" PRIu64 " in device code",
                                   layout_size(host), layout_size(device)));
    const char *flag = flag_that_shrinks(&c->agreement->rules, host);
    if (flag)
        return report(c, pair,
                      arena_printf(c->arena,
                                   "which has %" PRIu64 " bytes in device code, but fewer in host code, as by %s",
                                   layout_size(device), flag));
    if (!device->class || !host->class)
        return true;
    if (!compare_members(c, pair))
        return false;
    return layout_alignment(device) == layout_alignment(host) ||
           report(c, pair,
                  arena_printf(c->arena, "which is aligned to %u bytes in host code, but to %u in device code",
                               layout_alignment(host), layout_alignment(device)));
}

bool agree_on_type(Agreement *agreement, const Type *device, const Type *host, SourceLoc loc, const char *subject)
{
    Comparison c = {agreement, agreement->host->arena, loc, subject, {0}};
    VEC_PUSH(c.arena, &c.pending, ((Pair){device, host}));
    while (c.pending.count)
        if (!compare(&c, VEC_POP(&c.pending)))
            return false;
    return true;
}
