/* Raising, catching and showing problems, and keeping the context. */
#include "front/sema/sema.h"

#include "front/sema/scope.h"

#include <setjmp.h>
#include <stdlib.h>

struct Trap {
    jmp_buf jump;
    Trap *outer;
    Context context;
    uint32_t unexpanded_count, kept_count;
};

Problem *sema_try(Sema *s, Action *action, void *data)
{
    Trap trap;
    trap.outer = s->trap;
    trap.context = s->context;
    trap.unexpanded_count = s->unexpanded.count;
    trap.kept_count = s->kept.count;
    s->trap = &trap;
    if (setjmp(trap.jump)) {
        s->trap = trap.outer;
        s->context = trap.context;
        s->unexpanded.count = trap.unexpanded_count;
        s->kept.count = trap.kept_count;
        return s->raised;
    }
    action(s, data);
    s->trap = trap.outer;
    return NULL;
}

Problem *sema_try_soft(Sema *s, Action *action, void *data)
{
    Problem *problem = sema_try(s, action, data);
    if (problem && problem->kind != PROBLEM_ILL_FORMED)
        problem_raise(s, problem);
    s->has_dropped_candidate |= problem && !position_is_in_library(s, problem->position);
    return problem;
}

static const char *format_text(Sema *s, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static const char *format_text(Sema *s, const char *format, va_list arguments)
{
    Buffer text = {.arena = s->arena};
    buffer_vprintf(&text, format, arguments);
    return buffer_text(&text);
}

static Problem *problem_here(Sema *s, SourceLoc loc, const char *text)
{
    Problem *problem = NEW(s, Problem);
    problem->loc = loc;
    problem->text = text;
    problem->frame = s->context.frame;
    problem->position = s->context.position;
    return problem;
}

Problem *problem_new(Sema *s, SourceLoc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(s, format, arguments);
    va_end(arguments);
    return problem_here(s, loc, text);
}

void problem_note(Sema *s, Problem *problem, SourceLoc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Note note = {loc, format_text(s, format, arguments), false};
    va_end(arguments);
    PUSH(s, &problem->notes, note);
}

void problem_append(Sema *s, Problem **list, Problem *problem)
{
    if (!*list)
        *list = problem;
    else if (*list != problem)
        PUSH(s, &(*list)->others, problem);
}

void problem_raise(Sema *s, Problem *problem)
{
    ASSERT(s->trap);
    s->raised = problem;
    longjmp(s->trap->jump, 1);
}

void problem_raise_as(Sema *s, Problem *problem, ProblemKind kind)
{
    problem->kind = kind;
    s->unit->is_past_limit |= kind == PROBLEM_PAST_LIMIT;
    problem_raise(s, problem);
}

void sema_fail(Sema *s, SourceLoc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(s, format, arguments);
    va_end(arguments);
    problem_raise(s, problem_here(s, loc, text));
}

void sema_check_limit(Sema *s, SourceLoc loc, uint32_t count, uint32_t limit, const char *excess)
{
    if (count > limit)
        problem_raise_as(s, problem_new(s, loc, "%s (the limit is %u)", excess, limit), PROBLEM_PAST_LIMIT);
}

void sema_refuse(Sema *s, SourceLoc loc, const char *what)
{
    problem_raise_as(s, problem_new(s, loc, "%s not supported in device code", what), PROBLEM_UNSUPPORTED);
}

void sema_fail_unusable(Sema *s, const Decl *decl, SourceLoc loc)
{
    /* Of a long chain of declarations, the two ends say enough. */
    enum { MOST_INHERITED_NOTES = 32, MOST_INHERITED_LINKS = 4 };
    Problem *cause = decl->problem;
    Problem *problem = problem_here(s, cause->loc, cause->text);
    problem->kind = PROBLEM_BEYOND;
    for (uint32_t i = 0, links = 0; i < MIN(cause->notes.count, MOST_INHERITED_NOTES); i++)
        if ((links += cause->notes.items[i].is_link) <= MOST_INHERITED_LINKS)
            PUSH(s, &problem->notes, cause->notes.items[i]);
    PUSH(s, &problem->others, cause);
    if (cause->frame)
        problem->frame = cause->frame;
    if (!cause->frame || cause->frame->loc != loc) {
        problem_note(s, problem, loc, "'%s' is needed here", decl_text(s->arena, decl));
        VEC_LAST(&problem->notes).is_link = true;
    }
    problem_raise(s, problem);
}

void sema_report(Sema *s, Problem *problem)
{
    if (problem->is_reported)
        return;
    problem->is_reported = true;
    PUSH(s, &s->errors, problem);
    for (uint32_t i = 0; i < problem->others.count; i++)
        sema_report(s, problem->others.items[i]);
}

static void show_frames(Sema *s, const Frame *frame)
{
    enum { SHOWN_AT_EACH_END = 5 };
    for (uint32_t shown = 0; frame; frame = frame->outer, shown++) {
        if (shown < SHOWN_AT_EACH_END || frame->depth <= SHOWN_AT_EACH_END)
            diag_note(s->unit->diags, frame->loc, "in '%s', which is instantiated here",
                      decl_text(s->arena, frame->decl));
        else if (shown == SHOWN_AT_EACH_END)
            diag_note(s->unit->diags, frame->loc, "in %u more instantiations", frame->depth - SHOWN_AT_EACH_END);
    }
}

typedef struct {
    const Problem *problem;
    uint32_t order;
} Ranked;

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->problem->position != b->problem->position)
        return a->problem->position < b->problem->position ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void sema_show_errors(Sema *s)
{
    Ranked *ranked = ARENA_ARRAY(s->arena, Ranked, s->errors.count + 1);
    uint32_t count = 0;
    Map seen = {0};
    for (uint32_t i = 0; i < s->errors.count; i++) {
        void **slot = map_slot(s->arena, &seen, s->errors.items[i]->loc);
        if (!*slot)
            ranked[count++] = (Ranked){s->errors.items[i], i};
        *slot = s;
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (uint32_t i = 0; i < count; i++) {
        const Problem *problem = ranked[i].problem;
        diag_error(s->unit->diags, problem->loc, "%s", problem->text);
        for (uint32_t n = 0; n < problem->notes.count; n++)
            diag_note(s->unit->diags, problem->notes.items[n].loc, "%s", problem->notes.items[n].text);
        show_frames(s, problem->frame);
    }
    s->errors.count = 0;
}

void sema_keep(Sema *s)
{
    PUSH(s, &s->kept, s->context);
}

void sema_enter(Sema *s, Deferred source)
{
    sema_keep(s);
    const Context *outer = &VEC_LAST(&s->kept);
    s->context = (Context){.position = source.position,
                           .horizon = source.scope->is_templated ? outer->horizon : source.position,
                           .scope = source.scope,
                           .nesting = outer->nesting + 1,
                           .detours = outer->detours + 1,
                           .frame = outer->frame};
}

void sema_leave(Sema *s)
{
    s->context = VEC_POP(&s->kept);
}

void sema_leave_here(Sema *s)
{
    uint32_t position = s->context.position;
    sema_leave(s);
    s->context.position = position;
}

void sema_push_frame(Sema *s, const Decl *decl, SourceLoc loc)
{
    const Frame *outer = s->context.frame;
    Frame *frame = NEW(s, Frame);
    *frame = (Frame){outer, decl, loc, outer ? outer->depth + 1 : 1};
    if (frame->depth > MAX_INSTANTIATION_DEPTH)
        problem_raise_as(s,
                         problem_new(s, loc, "templates are instantiated more than %d deep", MAX_INSTANTIATION_DEPTH),
                         PROBLEM_PAST_LIMIT);
    s->context.frame = frame;
}

void *decl_new(Sema *s, DeclKind kind, size_t size, const Name *name, SourceLoc loc)
{
    Decl *decl = arena_alloc(s->arena, size);
    decl->kind = kind;
    decl->name = name;
    decl->loc = loc;
    decl->parent = s->context.scope ? s->context.scope->owner : NULL;
    return decl;
}

void decl_number(Sema *s, Decl *decl, const void *key)
{
    uint64_t hash = hash_mix(hash_mix(0, POINTER_KEY(decl->parent)), POINTER_KEY(key));
    void **slot = map_slot(s->arena, &s->discriminators, hash);
    const Decl *previous = *slot;
    decl->discriminator = previous ? previous->discriminator + 1 : 0;
    *slot = decl;
}

const Name *operator_name(Sema *s, Operator op)
{
    if (!s->operator_names[op])
        s->operator_names[op] = names_get(s->names, arena_printf(s->arena, "operator%s", operator_spelling(op)));
    return s->operator_names[op];
}
