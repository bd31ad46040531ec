/* Follows everything that the kernels use, checking each body on the way and that it may run on the device. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/expr.h"

/* The call by which the program entered the standard library, if it is that library which uses something. */
typedef struct {
    const Function *callee;
    SourceLoc loc;
    const Frame *frame;
} Entry;

typedef struct {
    Decl *decl;
    SourceLoc loc;
    const Frame *frame;
    Entry entry;
    bool is_conditional;
} Use;

typedef struct {
    Sema *s;
    VEC(Use) pending;
    const Decl *user, *warned;
    Entry entry;
    bool is_conditional;    /* what is being visited may not run when the device enters the shared code around it */
    bool needs_definitions; /* a function that no kernel reaches may call what is never defined */
    Map vtables;
} Reach;

static void visit_statement(Reach *reach, const Stmt *stmt);

static bool is_shared_with_host(const Decl *decl)
{
    return decl && decl->kind == DECL_FUNCTION && ((const Function *)decl)->targets == (TARGET_HOST | TARGET_DEVICE) &&
           !decl_is_lambda(decl);
}

static void add_use(Reach *reach, Decl *decl, bool *is_used, SourceLoc loc)
{
    Use use = {decl, loc, reach->s->context.frame, {0}, reach->is_conditional && is_shared_with_host(reach->user)};
    const Function *function = decl->kind == DECL_FUNCTION ? (Function *)decl : NULL;
    if (function && function->source->is_in_standard)
        use.entry = reach->entry.callee ? reach->entry : (Entry){function, loc, use.frame};
    if (!*is_used)
        PUSH(reach->s, &reach->pending, use);
    *is_used = true;
}

/* A fault inside the standard library is the fault of the program's call. */
static void report(Reach *reach, Problem *problem)
{
    Sema *s = reach->s;
    const Entry *entry = &reach->entry;
    if (entry->callee) {
        const Problem *cause = problem;
        problem = problem_new(s, entry->loc, "'%s' cannot run in device code", DECL_TEXT(s, entry->callee));
        problem->frame = entry->frame;
        problem_note(s, problem, cause->loc, "because of this: %s", cause->text);
    }
    sema_report(s, problem);
}

/* Beyond what is constexpr, the standard library's templates serve device code too, as std::sort and std::swap do. Not
 * so a class that owns memory, as std::vector does: that is the host's. */
static bool is_portable(const Reach *reach, const Function *function)
{
    const Class *class = decl_class(&function->decl);
    bool is_template = function->decl.template || (class && class->scope->is_templated);
    bool is_helper = reach->entry.callee && function->source->body_position;
    if (!function->source->is_in_standard || !(is_template || is_helper))
        return false;
    return !class || !(class->nontrivial & SPECIAL_BIT(SPECIAL_DESTRUCTOR)) || is_standard_wrapper(&class->decl);
}

static bool runs_on_device(const Function *function)
{
    return function->targets & TARGET_DEVICE || function->is_constexpr;
}

static void report_at_use(Reach *reach, Problem *problem, const Decl *decl, const char *note)
{
    if (note)
        problem_note(reach->s, problem, decl->loc, "%s", note);
    if (reach->user->kind == DECL_FUNCTION)
        problem->position = ((const Function *)reach->user)->source->body_position;
    report(reach, problem);
}

/* A __host__ __device__ function may keep a branch for the host, as for reporting errors. nvcc takes it never to run on
 * the device; here the kernel traps if it does. */
static void use_as_trap(Reach *reach, Function *function, SourceLoc loc)
{
    Sema *s = reach->s;
    if (reach->warned != reach->user)
        diag_warning(s->unit->diags, loc, "'%s' is a host function, so a kernel that gets here traps",
                     DECL_TEXT(s, function));
    reach->warned = reach->user;
    s->unit->is_in_doubt = true; /* the host's own headers may have one that can run */
    function->body = stmt_new(s, STMT_BLOCK, loc);
    PUSH(s, &function->body->statements, stmt_with(s, STMT_EXPRESSION, expr_throw(s, loc)));
    function->progress = PROGRESS_DONE;
    function->is_internal = true;
}

static void use_function(Reach *reach, Function *function, SourceLoc loc)
{
    Sema *s = reach->s;
    if (function->source->unavailable)
        report_at_use(reach,
                      problem_new(s, loc, "'%s' is not available in device code: %s", DECL_TEXT(s, function),
                                  function->source->unavailable),
                      NULL, NULL);
    else if (function->targets == TARGET_KERNEL)
        report_at_use(reach,
                      problem_new(s, loc, "'%s' is a kernel; device code launches one with <<< >>>, under -rdc=true",
                                  DECL_TEXT(s, function)),
                      NULL, NULL);
    else if (runs_on_device(function) || is_portable(reach, function))
        add_use(reach, &function->decl, &function->is_used, loc);
    else if (reach->is_conditional && is_shared_with_host(reach->user) && !function->source->is_in_library)
        use_as_trap(reach, function, loc);
    else
        report_at_use(
            reach,
            problem_new(s, loc, "'%s' is a host function, which device code cannot call", DECL_TEXT(s, function)),
            &function->decl,
            function->source->is_in_library || function->source->is_in_standard
                ? NULL
                : "to call it on the device, declare it __device__ or __host__ __device__");
}

static void use_variable(Reach *reach, Variable *variable, SourceLoc loc)
{
    Sema *s = reach->s;
    bool is_constant = variable->is_constexpr || (variable->type->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST;
    if (variable->storage == STORAGE_HOST && !is_constant)
        report_at_use(
            reach, problem_new(s, loc, "'%s' is a host variable, which device code cannot use", DECL_TEXT(s, variable)),
            &variable->decl, "to use it on the device, declare it __device__, __constant__ or __managed__");
    else if (variable->storage != STORAGE_AUTOMATIC)
        add_use(reach, &variable->decl, &variable->is_used, loc);
}

static void use_virtual_functions(Reach *reach, const Class *class, SourceLoc loc)
{
    void **seen = map_slot(reach->s->arena, &reach->vtables, POINTER_KEY(class));
    if (*seen)
        return;
    *seen = reach;
    for (uint32_t i = 0; i < class->virtuals.count; i++) {
        Function *function = class->virtuals.items[i];
        if (!function->is_pure && !function->is_deleted && runs_on_device(function))
            use_function(reach, function, loc);
    }
    for (uint32_t i = 0; i < class->bases.count; i++)
        use_virtual_functions(reach, class->bases.items[i].class, loc);
}

static void visit_payload(Reach *reach, const Expr *expr);

static void visit_expression(Reach *reach, const Expr *expr)
{
    for (; expr; expr = expr->operand_count ? expr->operands[0] : NULL) {
        visit_payload(reach, expr);
        bool was_conditional = reach->is_conditional;
        reach->is_conditional |= expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_LOGICAL;
        for (uint32_t i = 1; i < expr->operand_count; i++)
            visit_expression(reach, expr->operands[i]);
        reach->is_conditional = was_conditional;
    }
}

static void visit_payload(Reach *reach, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE: use_variable(reach, expr->as.variable, expr->loc); break;
    case EXPR_FUNCTION:
        if (expr->as.function->targets == TARGET_KERNEL && reach->s->is_relocatable)
            add_use(reach, &expr->as.function->decl, &expr->as.function->is_used, expr->loc);
        else
            use_function(reach, expr->as.function, expr->loc);
        break;
    case EXPR_DESTROY: use_function(reach, expr->as.function, expr->loc); break;
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
        if (!expr->as.call.is_virtual || !runs_on_device(expr->as.call.function))
            use_function(reach, expr->as.call.function, expr->loc);
        break;
    case EXPR_MEMBER_POINTER:
        if (expr->as.member->kind == DECL_FUNCTION && !((Function *)expr->as.member)->is_virtual)
            use_function(reach, (Function *)expr->as.member, expr->loc);
        break;
    case EXPR_TEMPORARY:
        if (expr->as.temporary.destructor)
            use_function(reach, expr->as.temporary.destructor, expr->loc);
        break;
    case EXPR_AGGREGATE:
        if (expr->type->kind == TYPE_ARRAY)
            visit_expression(reach, expr->as.filler);
        break;
    case EXPR_STATEMENT: visit_statement(reach, expr->as.statement); break;
    default: break;
    }
}

static void visit_statement(Reach *reach, const Stmt *stmt)
{
    if (!stmt)
        return;
    visit_expression(reach, stmt->expression);
    /* The branch may return, so all that follows it is conditional too. */
    reach->is_conditional |= stmt->body != NULL;
    visit_statement(reach, stmt->body);
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (uint32_t i = 0; i < stmt->statements.count; i++)
            visit_statement(reach, stmt->statements.items[i]);
        break;
    case STMT_DECLARE: visit_expression(reach, stmt->as.variable->initializer); break;
    case STMT_IF: visit_statement(reach, stmt->as.otherwise); break;
    case STMT_LOOP: visit_expression(reach, stmt->as.loop.step); break;
    case STMT_SET_VTABLE:
        use_virtual_functions(reach, decl_class(reach->user), stmt->loc);
        if (decl_class(reach->user)->deallocator)
            use_function(reach, decl_class(reach->user)->deallocator, stmt->loc);
        break;
    case STMT_ASM:
        for (uint32_t i = 0; i < stmt->as.assembly->operands.count; i++)
            visit_expression(reach, stmt->as.assembly->operands.items[i].value);
        break;
    default: break;
    }
}

static void report_undefined(Reach *reach, const Use *use)
{
    Sema *s = reach->s;
    Problem *cause = map_get(&s->set_aside, use->decl->name->id);
    if (!reach->needs_definitions || (s->is_relocatable && !cause))
        return;
    Problem *problem = problem_new(s, use->loc, "'%s' is used in device code, but this file does not define it",
                                   decl_text(s->arena, use->decl));
    problem_note(s, problem, use->decl->loc, "it is declared here");
    if (cause)
        problem_note(s, problem, cause->loc, "a definition could not be read: %s", cause->text);
    report(reach, problem);
}

static void check_function(Reach *reach, const Use *use)
{
    Sema *s = reach->s;
    Function *function = (Function *)use->decl;
    check_body(s, function, use->loc);
    if (function->decl.problem) {
        report(reach, function->decl.problem);
    } else if (!function->body) {
        report_undefined(reach, use);
    } else {
        PUSH(s, function->targets == TARGET_KERNEL ? &s->unit->kernels : &s->unit->functions, function);
        s->context.frame = function->source->frame;
        visit_statement(reach, function->body);
    }
}

static void check_constant(Sema *s, void *data)
{
    Variable *variable = data;
    if (variable->storage == STORAGE_SHARED)
        require_complete(s, type_element(variable->type), variable->decl.loc);
    require_constant_initializer(s, variable);
}

static void check_variable(Reach *reach, const Use *use)
{
    Sema *s = reach->s;
    Variable *variable = (Variable *)use->decl;
    check_initializer(s, variable, use->loc);
    Problem *problem = variable->decl.problem ? variable->decl.problem : sema_try(s, check_constant, variable);
    if (problem) {
        sema_report(s, problem);
    } else if (variable->is_extern && variable->storage != STORAGE_SHARED) {
        report_undefined(reach, use);
    } else {
        if (variable->storage != STORAGE_HOST && variable->storage != STORAGE_SHARED &&
            variable->decl.parent->kind != DECL_FUNCTION)
            PUSH(s, &s->unit->variables, variable);
        visit_expression(reach, variable->initializer);
    }
}

static void follow_uses(Reach *reach)
{
    for (uint32_t i = 0; i < reach->pending.count; i++) {
        Use use = reach->pending.items[i];
        reach->user = use.decl;
        reach->entry = use.entry;
        reach->is_conditional = use.is_conditional;
        reach->s->context.frame = use.frame;
        if (use.decl->kind == DECL_FUNCTION)
            check_function(reach, &use);
        else
            check_variable(reach, &use);
    }
    reach->pending.count = 0;
    reach->entry = (Entry){0};
    reach->user = NULL;
    reach->s->context.frame = NULL;
}

void check_device_code(Sema *s)
{
    Reach reach = {.s = s, .needs_definitions = true};
    for (uint32_t i = 0; i < s->roots.count; i++) {
        Decl *root = s->roots.items[i];
        if (root->kind == DECL_VARIABLE)
            add_use(&reach, root, &((Variable *)root)->is_used, root->loc);
        else if (((Function *)root)->targets == TARGET_KERNEL)
            add_use(&reach, root, &((Function *)root)->is_used, ((Function *)root)->source->root_loc);
    }
    follow_uses(&reach);
    reach.needs_definitions = false;
    for (uint32_t i = 0; i < s->roots.count; i++)
        if (s->roots.items[i]->kind == DECL_FUNCTION)
            add_use(&reach, s->roots.items[i], &((Function *)s->roots.items[i])->is_used, s->roots.items[i]->loc);
    follow_uses(&reach);
}
