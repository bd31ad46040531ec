#include "host/rules.h"
#include "host/prune.h"
#include "host/rewrite.h"

#include <stdlib.h>

#define PROBE_PATH "probe"
/* A warning's text is this, a letter for what was used, its name, and MARK_END. */
#define MARK "@barracuda:"
#define MARK_END "@"

typedef enum {
    USE_KERNEL = 'k',
    USE_HOST_FUNCTION = 'h',
    USE_DEVICE_FUNCTION = 'd',
    USE_UNNAMED_DEVICE_FUNCTION = 'u', /* a constructor, a destructor or an operator, which calls do not spell */
    USE_THREAD_INDEX = 't',
    USE_VARIABLE = 'v'
} Use;

static const char *const thread_indices[][2] = {
    {"uint3", "threadIdx"}, {"uint3", "blockIdx"}, {"dim3", "blockDim"}, {"dim3", "gridDim"}};

static bool is_thread_index(const Name *name)
{
    for (size_t i = 0; i < COUNT_OF(thread_indices); i++)
        if (name_is(name, thread_indices[i][1]))
            return true;
    return false;
}

static bool runs_on_host(const Outline *outline, const Token *token)
{
    return outline->runs_on_host[token - outline->text->tokens];
}

static bool is_member(const Token *name)
{
    return name[-1].kind == TOKEN_DOT || name[-1].kind == TOKEN_ARROW;
}

/* Whether a type seems to stand before the name. */
static bool looks_declared(const Token *name)
{
    TokenKind before = name[-1].kind;
    if (before == TOKEN_STAR || before == TOKEN_AMP)
        before = name[-2].kind == TOKEN_LPAREN ? TOKEN_IDENTIFIER : name[-2].kind;
    return before == TOKEN_IDENTIFIER || before == TOKEN_GREATER ||
           (before >= TOKEN_FIRST_KEYWORD && before != TOKEN_KW_RETURN && before != TOKEN_KW_ELSE &&
            before != TOKEN_KW_DO);
}

/* `x = `, `x[i].y += `, `++x` and the like; but `*x = ` and `x->y = ` write elsewhere. */
static bool is_written(const Token *name)
{
    const Token *start = name, *end = skim_step(name);
    while (start[-1].kind == TOKEN_SCOPE)
        start -= start[-2].kind == TOKEN_IDENTIFIER ? 2 : 1;
    while (end->kind == TOKEN_LBRACKET || (end->kind == TOKEN_DOT && end[1].kind == TOKEN_IDENTIFIER))
        end = end->kind == TOKEN_DOT ? end + 2 : token_skip(end);
    if (end->kind == TOKEN_PLUS_PLUS || end->kind == TOKEN_MINUS_MINUS)
        return true;
    if (start[-1].kind == TOKEN_PLUS_PLUS || start[-1].kind == TOKEN_MINUS_MINUS)
        return end->kind != TOKEN_ARROW;
    return end->kind >= TOKEN_ASSIGN && end->kind <= TOKEN_SHR_ASSIGN && start[-1].kind != TOKEN_STAR;
}

/* Whether the name is followed by what may break a rule. Fills in the rest of the suspect if so. */
static bool is_suspect(const Outline *outline, HostEvidence evidence, Suspect *suspect)
{
    const Token *token = suspect->name, *next = skim_step(token);
    const Name *name = token->name;
    const Token *arguments = skim_is_launch(next) ? skim_launch_arguments(next) : NULL;
    if (arguments) {
        *suspect = (Suspect){BREACH_LAUNCHED_FUNCTION, token, launch_closer(arguments), arguments, false};
        bool may_be_kernel = !evidence.has_unpaired_launch && outline_has_role(outline, name, ROLE_KERNEL);
        return !may_be_kernel && (outline_has_role(outline, name, ROLE_HOST_FUNCTION) ||
                                  outline_has_role(outline, name, ROLE_DEVICE_FUNCTION));
    }
    if (is_member(token))
        return false;
    *suspect = (Suspect){BREACH_CALLED_KERNEL, token, token, next, false};
    if (next->kind == TOKEN_LPAREN && outline_has_role(outline, name, ROLE_KERNEL))
        return evidence.has_unpaired_launch || (outline_has_role(outline, name, ROLE_KERNEL_ELSEWHERE) &&
                                                !outline_has_role(outline, name, ROLE_HOST_FUNCTION));
    suspect->breach = BREACH_WRITTEN_VARIABLE;
    if (outline_has_role(outline, name, ROLE_DEVICE_VARIABLE))
        return is_written(token);
    suspect->breach = BREACH_THREAD_INDEX;
    return evidence.reads_thread_index && is_thread_index(name);
}

/* A name that the function seems to declare itself is not worth a probe, unless it is qualified. */
static void find_suspects(Diags *diags, Suspicions *suspicions, const Skimmed *function, HostEvidence evidence,
                          const Skimmed **declared_in)
{
    const Outline *outline = suspicions->outline;
    for (const Token *token = function->parameters; token < function->end; token++) {
        if (token->kind != TOKEN_IDENTIFIER)
            continue;
        if (looks_declared(token) && (token < function->body || token[1].kind != TOKEN_DOT))
            declared_in[token->name->id] = function;
        Suspect suspect = {.name = token};
        bool is_local = declared_in[token->name->id] == function && token[-1].kind != TOKEN_SCOPE;
        if (is_local || !runs_on_host(outline, token) || !is_suspect(outline, evidence, &suspect))
            continue;
        if (suspect.breach != BREACH_WRITTEN_VARIABLE || diags->warnings != WARNINGS_HIDDEN)
            VEC_PUSH(outline->text->names->arena, &suspicions->suspects, suspect);
    }
}

static Suspicions find_all(Diags *diags, const Outline *outline, HostEvidence evidence)
{
    Suspicions suspicions = {.outline = outline};
    const Skimmed **declared_in = ARENA_ARRAY(outline->text->names->arena, const Skimmed *, outline->name_count);
    for (uint32_t i = 0; i < outline->declarations.count; i++)
        if (outline->declarations.items[i].is_only_for_host)
            find_suspects(diags, &suspicions, &outline->declarations.items[i].parts, evidence, declared_in);
    return suspicions;
}

/* Once there is to be a probe, it may as well judge all that the tokens suggest. */
Suspicions rules_suspect(Diags *diags, const Outline *outline, HostEvidence evidence)
{
    if (!evidence.calls_device_function && !find_all(diags, outline, evidence).suspects.count)
        return (Suspicions){.outline = outline};
    Suspicions suspicions = find_all(diags, outline, (HostEvidence){true, true, true});
    suspicions.needs_probe = true;
    return suspicions;
}

/* The probe. */

static const char *mark(Arena *arena, Use use, const char *name)
{
    return arena_printf(arena, " __attribute__((deprecated(\"" MARK "%c%s" MARK_END "\"))) ", use, name);
}

static const char *mark_intrinsic(Arena *arena, const Name *name)
{
    return mark(arena, USE_DEVICE_FUNCTION, name->text);
}

static bool is_launched(const Suspicions *suspicions, const Name *name)
{
    for (uint32_t i = 0; i < suspicions->suspects.count; i++)
        if (suspicions->suspects.items[i].breach == BREACH_LAUNCHED_FUNCTION &&
            suspicions->suspects.items[i].name->name == name)
            return true;
    return false;
}

static void mark_declaration(Editor *editor, const Suspicions *suspicions, const Outlined *declaration)
{
    const Skimmed *parts = &declaration->parts;
    if (declaration->role == ROLE_KERNEL || declaration->role == ROLE_DEVICE_VARIABLE) {
        Use use = declaration->role == ROLE_KERNEL ? USE_KERNEL : USE_VARIABLE;
        editor_insert_before(editor, declaration->qualifier, mark(editor->arena, use, ""));
        return;
    }
    const char *name = parts->name->name->text;
    if (declaration->role == ROLE_HOST_FUNCTION) {
        if (parts->name[-1].kind != TOKEN_SCOPE && is_launched(suspicions, parts->name->name))
            editor_insert_before(editor, parts->name, mark(editor->arena, USE_HOST_FUNCTION, name));
        return;
    }
    bool is_operator = parts->name->kind == TOKEN_KW_OPERATOR;
    Use use = is_operator || skim_is_special_member(parts) ? USE_UNNAMED_DEVICE_FUNCTION : USE_DEVICE_FUNCTION;
    if (is_operator && parts->name[1].kind != TOKEN_STRING)
        name = editor_spell(editor, parts->name, parts->parameters);
    else if (parts->name[-1].kind == TOKEN_TILDE)
        name = arena_printf(editor->arena, "~%s", name);
    editor_insert_before(editor, declaration->qualifier, mark(editor->arena, use, name));
}

Buffer rules_write_probe(Diags *diags, const Suspicions *suspicions)
{
    const Outline *outline = suspicions->outline;
    Editor editor = editor_open(diags, outline->text);
    const Token *program = outline->text->tokens;
    while (program->kind != TOKEN_END && program->flags & TOKEN_IN_LIBRARY)
        program++;
    for (size_t i = 0; i < COUNT_OF(thread_indices); i++)
        editor_insert_before(&editor, program,
                             arena_printf(editor.arena, "extern const %s %s %s;", thread_indices[i][0],
                                          thread_indices[i][1], mark(editor.arena, USE_THREAD_INDEX, "")));
    for (uint32_t i = 0; i < outline->declarations.count; i++)
        mark_declaration(&editor, suspicions, &outline->declarations.items[i]);
    host_rewrite(&editor, mark_intrinsic);
    prune_library(&editor);
    return editor_finish_by_token(&editor, PROBE_PATH);
}

/* The verdict. */

static bool confirms(Use use, Breach breach)
{
    switch (breach) {
    case BREACH_CALLED_KERNEL: return use == USE_KERNEL;
    case BREACH_LAUNCHED_FUNCTION: return use == USE_HOST_FUNCTION || use == USE_DEVICE_FUNCTION;
    case BREACH_THREAD_INDEX: return use == USE_THREAD_INDEX;
    default: return use == USE_VARIABLE;
    }
}

static void report(Diags *diags, const Suspect *suspect)
{
    SourceLoc loc = suspect->name->loc;
    const char *name = suspect->name->name->text;
    switch (suspect->breach) {
    case BREACH_CALLED_KERNEL:
        diag_error(diags, loc, "'%s' is a kernel, so it must be launched, as in %s<<<grid, block>>>(...)", name, name);
        break;
    case BREACH_LAUNCHED_FUNCTION:
        diag_error(diags, loc, "'%s' is not a kernel, so it cannot be launched; declare it __global__", name);
        break;
    case BREACH_THREAD_INDEX:
        diag_error(diags, loc, "'%s' exists only in device code, and this is a host function", name);
        break;
    case BREACH_WRITTEN_VARIABLE:
        diag_warning(diags, loc, "'%s' is on the device, which will not see this write; use cudaMemcpyToSymbol", name);
        break;
    }
}

/* The host compiler places a use at the name or a little after it. NULL if the function's address is all that is taken.
 */
static const Token *find_call(const Token *use, const char *name, bool is_spelt)
{
    for (const Token *token = use; token->kind != TOKEN_END; token--) {
        if (token < use && (token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_LBRACE))
            break;
        if (is_spelt && name_is(token->name, name))
            return skim_step(token)->kind == TOKEN_LPAREN ? token : NULL;
        if (!is_spelt && token->kind == TOKEN_KW_OPERATOR)
            return NULL;
    }
    return is_spelt ? NULL : use;
}

typedef struct {
    Diags *diags;
    Suspicions *suspicions;
    Map reported; /* by place */
} Judge;

static void judge_use(Judge *judge, const Token *token, Use use, const char *name)
{
    const Outline *outline = judge->suspicions->outline;
    for (uint32_t i = 0; i < judge->suspicions->suspects.count; i++) {
        Suspect *suspect = &judge->suspicions->suspects.items[i];
        if (token < suspect->first || token > suspect->last || !confirms(use, suspect->breach))
            continue;
        if (!suspect->is_confirmed)
            report(judge->diags, suspect);
        suspect->is_confirmed = true;
        return;
    }
    if (use != USE_DEVICE_FUNCTION && use != USE_UNNAMED_DEVICE_FUNCTION)
        return;
    const Token *call = find_call(token, name, use == USE_DEVICE_FUNCTION);
    if (!call || !runs_on_host(outline, call) || !runs_on_host(outline, token))
        return;
    void **was_reported = map_slot(outline->text->names->arena, &judge->reported, call->loc);
    if (!*was_reported)
        diag_error(judge->diags, call->loc,
                   "'%s' is a __device__ function, which host code cannot call; declare it __host__ __device__", name);
    *was_reported = judge;
}

/* A message is `probe:LINE:COLUMN: ...MARK...`, in whatever language. */
void rules_judge(Diags *diags, Suspicions *suspicions, const char *messages)
{
    const HostText *text = suspicions->outline->text;
    Judge judge = {.diags = diags, .suspicions = suspicions};
    for (const char *next = messages; *next;) {
        const char *line = arena_text(text->names->arena, next, strcspn(next, "\n")), *use = strstr(line, MARK);
        next += strlen(line) + (next[strlen(line)] == '\n');
        if (!use || strncmp(line, PROBE_PATH ":", strlen(PROBE_PATH ":")) != 0)
            continue;
        unsigned long number = strtoul(line + strlen(PROBE_PATH ":"), NULL, 10);
        use += strlen(MARK);
        if (number && number <= text->token_count && *use)
            judge_use(&judge, &text->tokens[number - 1], (Use)*use,
                      arena_text(text->names->arena, use + 1, strcspn(use + 1, MARK_END)));
    }
}
