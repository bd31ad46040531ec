/* The IR parser. Any name may be used before its definition, so references are collected and resolved at the end. */
#include "base/work.h"
#include "middle/ir/scan.h"
#include "middle/ir/text.h"

typedef struct {
    IrGlobal *global;
    IrFunc *func;
} Symbol;

/* A constant, or the name of a value or a symbol. In a phi, `from` is its predecessor. */
typedef struct {
    SourceLoc loc;
    IrInst *constant;
    const Name *name;
    bool is_symbol;
    IrBlock *from;
} Operand;

typedef struct {
    IrInst *inst;
    SourceLoc loc;
    VEC(Operand) operands;
} PendingInst;

typedef struct {
    IrGlobal *owner;
    uint32_t index;
    Operand target;
} PendingPointer;

typedef struct {
    const Name *name;
    SourceLoc first_use;
    IrBlock *block;
    bool is_defined;
} Label;

typedef struct {
    IrFunc *fn;
    Map values, labels; /* by the name's id */
    VEC(Label *) label_list;
    VEC(PendingInst) insts;
} Body;

/* What an `at` directive numbers. */
typedef struct {
    SourceLoc loc;
    uint32_t inlined_calls;
} Place;

/* One place can be both halves of the next, so without a limit a few lines could name billions of calls. */
enum { MAX_INLINED_CALLS = 16384 };

typedef struct {
    IrScanner scanner;
    Arena scratch;
    IrModule *module;
    Map symbols, ops; /* by the name's id */
    VEC(Body *) bodies;
    VEC(PendingPointer) pointers;
    SourceLoc origin; /* what the last `line` or `at` directive names, or 0 */
    const char *origin_path;
    uint32_t version;
    uint64_t initialised_bytes;
    VEC(Place) places;
} Parser;

/* Of all variables with initial bytes, which the parser has to allocate. It is twice what lowering allows. */
enum { MAX_INITIALISED_MEGABYTES = WORK_LIMIT(256) };

static const char *keep(Parser *p, const Name *name)
{
    return arena_text(p->module->arena, name->text, name->length);
}

static SourceLoc origin(const Parser *p)
{
    return p->origin ? p->origin : ir_scan_loc(&p->scanner);
}

static uint32_t parse_u32(IrScanner *s)
{
    return (uint32_t)ir_scan_unsigned(s, UINT32_MAX);
}

static IrType parse_value_type(IrScanner *s)
{
    return (IrType)(ir_scan_expect_any(s, ir_type_names + IR_I1, "the type of a value") + IR_I1);
}

/* Like `#line`, this renames the next line of the text; everything up to the next directive is placed there. */
static void parse_line_directive(Parser *p)
{
    IrScanner *s = &p->scanner;
    uint32_t line = parse_u32(s);
    if (!p->origin_path || !ir_scan_at_line_end(s)) {
        const Name *path = ir_scan_string(s);
        p->origin_path = arena_text(s->diags->sources->arena, path->text, path->length);
    }
    SourceLoc end = ir_scan_loc(s);
    ir_scan_line_end(s);
    sources_mark_line(s->diags->sources, end, line, p->origin_path);
    p->origin = MIN(end + 1, ir_scan_loc(s));
}

static Place parse_place_number(Parser *p)
{
    SourceLoc loc = ir_scan_loc(&p->scanner);
    uint32_t number = parse_u32(&p->scanner);
    if (number >= p->places.count)
        ir_scan_fail(&p->scanner, loc, "place %u is not defined yet", number);
    return p->places.items[number];
}

/* Each line becomes a file of its own. */
static SourceLoc parse_source_line(Parser *p)
{
    IrScanner *s = &p->scanner;
    Sources *sources = s->diags->sources;
    const Name *path = ir_scan_string(s);
    uint32_t line = parse_u32(s);
    const Name *text = ir_scan_string(s);
    SourceFile *file = sources_add(sources, arena_text(sources->arena, path->text, path->length),
                                   arena_text(sources->arena, text->text, text->length), text->length);
    file->lines_before = line - 1;
    file->is_library = ir_scan_accept(s, "library");
    return file->start;
}

static SourceLoc parse_column(Parser *p, SourceLoc start)
{
    IrScanner *s = &p->scanner;
    const SourceFile *line = sources_file(s->diags->sources, start);
    if (line->start != start)
        ir_scan_fail(s, ir_scan_loc(s), "only the start of a line can be added to");
    return start + (uint32_t)ir_scan_unsigned(s, line->size);
}

static Place parse_inlined_place(Parser *p, Place inner)
{
    IrScanner *s = &p->scanner;
    Sources *sources = s->diags->sources;
    ir_scan_expect(s, "in");
    const Name *name = ir_scan_string(s);
    ir_scan_expect(s, "from");
    Place call = parse_place_number(p);
    uint32_t calls = inner.inlined_calls + 1 + call.inlined_calls;
    if (calls > MAX_INLINED_CALLS)
        ir_scan_fail(s, ir_scan_loc(s), "a place can lie inside at most %d inlined calls", MAX_INLINED_CALLS);
    SourceInlining inlining = {inner.loc, call.loc, arena_text(sources->arena, name->text, name->length)};
    return (Place){sources_add_inlining(sources, inlining), calls};
}

static Place parse_place(Parser *p)
{
    if (*p->scanner.next == '"')
        return (Place){parse_source_line(p), 0};
    Place first = parse_place_number(p);
    return ir_scan_accept(&p->scanner, "+") ? (Place){parse_column(p, first.loc), 0} : parse_inlined_place(p, first);
}

static void parse_at_directive(Parser *p)
{
    IrScanner *s = &p->scanner;
    const char *start = s->next;
    if (parse_u32(s) == p->places.count && ir_scan_accept(s, "=")) {
        Place place = parse_place(p);
        VEC_PUSH(&p->scratch, &p->places, place);
        p->origin = place.loc;
    } else {
        s->next = start;
        p->origin = parse_place_number(p).loc;
    }
    ir_scan_line_end(s);
}

static bool accept_directive(Parser *p)
{
    IrScanner *s = &p->scanner;
    const char *start = s->next;
    if (ir_scan_accept(s, "line"))
        parse_line_directive(p);
    else if (ir_scan_accept(s, "at") && *s->next != ':')
        parse_at_directive(p);
    else
        s->next = start;
    return s->next != start;
}

/* Instructions. */

static void define_value(Parser *p, Body *body, const Name *name, SourceLoc loc, IrInst *value)
{
    void **slot = map_slot(&p->scratch, &body->values, name->id);
    if (*slot)
        ir_scan_fail(&p->scanner, loc, "redefinition of '%%%s'", name->text);
    *slot = value;
}

static Label *find_label(Parser *p, Body *body, const Name *name, SourceLoc loc)
{
    void **slot = map_slot(&p->scratch, &body->labels, name->id);
    if (!*slot) {
        Label *label = *slot = ARENA_NEW(&p->scratch, Label);
        *label = (Label){name, loc, ir_add_block(body->fn, NULL), false};
        VEC_PUSH(&p->scratch, &body->label_list, label);
    }
    return *slot;
}

static IrBlock *parse_label(Parser *p, Body *body)
{
    SourceLoc loc = ir_scan_loc(&p->scanner);
    return find_label(p, body, ir_scan_name(&p->scanner, "a label"), loc)->block;
}

static IrInst *parse_constant(IrScanner *s, IrFunc *fn, IrType implied)
{
    int named = ir_scan_accept_any(s, ir_type_names);
    IrType type = named < 0 ? implied : (IrType)named;
    if (type == IR_VOID)
        ir_scan_expected(s, "a value, or a constant with its type");
    if (ir_scan_accept(s, "undef"))
        return ir_undef(fn, type);
    if (ir_is_pointer(type) && ir_scan_accept(s, "null"))
        return ir_null(fn, type);
    unsigned bits = ir_type_bits(type);
    if (bits > 64)
        ir_scan_expected(s, "a value");
    return ir_const(fn, type, ir_is_float(type) ? ir_scan_float(s, bits) : ir_scan_integer(s, bits));
}

static Operand parse_operand(Parser *p, Body *body, const IrInst *user)
{
    IrScanner *s = &p->scanner;
    Operand operand = {.loc = ir_scan_loc(s)};
    if (user->op == IR_PHI) {
        operand.from = parse_label(p, body);
        ir_scan_expect(s, ":");
    }
    operand.is_symbol = ir_scan_accept(s, "@");
    if (operand.is_symbol || ir_scan_accept(s, "%"))
        operand.name = ir_scan_name(s, "a name");
    else
        operand.constant = parse_constant(s, body->fn, user->type);
    return operand;
}

static void parse_attributes(IrScanner *s, IrInst *inst)
{
    bool is_slot = inst->op == IR_ALLOCA,
         is_memory = ir_op_is(inst, OP_READS | OP_WRITES) && !ir_op_is(inst, OP_CONVERGENT);
    bool has_index = !is_slot && !is_memory && inst->op != IR_ICMP && inst->op != IR_FCMP;
    if (is_memory && inst->op != IR_FENCE)
        inst->as.memory.align = 1;
    while (!ir_scan_at_line_end(s)) {
        if (is_slot && ir_scan_accept(s, "size"))
            inst->as.slot.size = parse_u32(s);
        else if ((is_slot || is_memory) && ir_scan_accept(s, "align"))
            *(is_slot ? &inst->as.slot.align : &inst->as.memory.align) = parse_u32(s);
        else if (is_memory && ir_scan_accept(s, "scope"))
            inst->as.memory.scope = (uint8_t)ir_scan_expect_any(s, ir_scope_names, "a scope");
        else if (is_memory && ir_scan_accept(s, "order"))
            inst->as.memory.order = (uint8_t)ir_scan_expect_any(s, ir_order_names, "a memory order");
        else if (is_memory && ir_scan_accept(s, "for"))
            inst->purpose = ir_scan_expect_any(s, ir_purpose_names, "a purpose");
        else if (is_slot && ir_scan_accept(s, "source"))
            ir_name_slot(inst, ir_scan_string(s)->text);
        else if (has_index && ir_scan_accept(s, "index"))
            inst->as.index = parse_u32(s);
        else
            inst->flags |= 1u << ir_scan_expect_any(s, ir_flag_names, "a flag or the end of the line");
    }
}

static IrOp find_op(Parser *p, const Name *name, SourceLoc loc)
{
    const IrOpInfo *info = map_get(&p->ops, name->id);
    if (!info)
        ir_scan_fail(&p->scanner, loc, "unknown operation '%s'", name->text);
    return (IrOp)(info - ir_ops);
}

/* Parses what follows the operation and its type. */
static IrInst *parse_inst(Parser *p, Body *body, IrBlock *block, IrOp op, IrType type, SourceLoc loc)
{
    IrScanner *s = &p->scanner;
    if (!block)
        ir_scan_fail(s, loc, "an instruction needs a label before it");
    if (block->last && ir_op_is(block->last, OP_TERMINATES))
        ir_scan_fail(s, loc, "the block has already ended");
    IrInst *inst = ir_new_inst(body->fn, op, type, (uint32_t)MAX(ir_ops[op].arg_count, 0));
    PendingInst pending = {.inst = inst, .loc = loc};
    inst->loc = p->origin ? p->origin : loc;
    ir_place(inst, block, NULL);
    if (op == IR_ICMP || op == IR_FCMP)
        inst->as.predicate = ir_scan_expect_any(s, op == IR_ICMP ? ir_icmp_names : ir_fcmp_names, "a predicate");
    if (op == IR_ATOMIC)
        inst->as.memory.atomic = (uint8_t)ir_scan_expect_any(s, ir_atomic_names, "an atomic operation");
    if (op == IR_REDUCE)
        inst->as.index = ir_scan_expect_any(s, ir_atomic_names, "a way to combine values");
    bool takes_operands = ir_ops[op].arg_count || ir_op_is(inst, OP_MEETS);
    for (bool more = takes_operands && !ir_scan_at_line_end(s); more; more = ir_scan_accept(s, ",")) {
        Operand operand = parse_operand(p, body, inst);
        VEC_PUSH(&p->scratch, &pending.operands, operand);
    }
    for (bool more = ir_op_is(inst, OP_TERMINATES) && ir_scan_accept(s, "->"); more; more = ir_scan_accept(s, ","))
        ir_add_edge(block, parse_label(p, body));
    parse_attributes(s, inst);
    /* Version 1 lacks most masks, so its warp operations count on lanes that wait where they always did. */
    if (p->version == 1 && (op == IR_ATOMIC || inst->flags & IR_VOLATILE))
        inst->flags |= IR_LOCKSTEP;
    VEC_PUSH(&p->scratch, &body->insts, pending);
    return inst;
}

static void parse_definition(Parser *p, Body *body, IrBlock *block, SourceLoc loc)
{
    IrScanner *s = &p->scanner;
    const Name *name = ir_scan_name(s, "a name");
    ir_scan_expect(s, "=");
    SourceLoc op_loc = ir_scan_loc(s);
    IrOp op = find_op(p, ir_scan_name(s, "an operation"), op_loc);
    define_value(p, body, name, loc, parse_inst(p, body, block, op, parse_value_type(s), loc));
}

static IrBlock *parse_block_header(Parser *p, Body *body, const Name *name, SourceLoc loc)
{
    IrScanner *s = &p->scanner;
    Label *label = find_label(p, body, name, loc);
    if (label->is_defined)
        ir_scan_fail(s, loc, "redefinition of label '%s'", name->text);
    label->is_defined = true;
    ir_move_block(label->block, body->fn->last);
    if (ir_scan_accept(s, "unroll"))
        label->block->unroll = ir_scan_accept(s, "full") ? IR_UNROLL_FULL : parse_u32(s);
    return label->block;
}

static void parse_blocks(Parser *p, Body *body)
{
    IrScanner *s = &p->scanner;
    IrBlock *block = NULL;
    ir_scan_line_end(s);
    while (!block || !ir_scan_accept(s, "}")) {
        SourceLoc loc = ir_scan_loc(s);
        if (accept_directive(p))
            continue;
        if (ir_scan_accept(s, "%")) {
            parse_definition(p, body, block, loc);
        } else {
            const Name *name = ir_scan_name(s, block ? "a label, an instruction or '}'" : "a label");
            if (ir_scan_accept(s, ":"))
                block = parse_block_header(p, body, name, loc);
            else
                parse_inst(p, body, block, find_op(p, name, loc), IR_VOID, loc);
        }
        ir_scan_line_end(s);
    }
}

/* Functions and variables. */

static const char *define_symbol(Parser *p, Symbol *symbol)
{
    SourceLoc loc = ir_scan_loc(&p->scanner);
    ir_scan_expect(&p->scanner, "@");
    const Name *name = ir_scan_name(&p->scanner, "a name");
    void **slot = map_slot(&p->scratch, &p->symbols, name->id);
    if (*slot)
        ir_scan_fail(&p->scanner, loc, "redefinition of '@%s'", name->text);
    *slot = symbol;
    return keep(p, name);
}

static void parse_param(Parser *p, Body *body)
{
    IrScanner *s = &p->scanner;
    IrParam *param = ir_add_param(body->fn, parse_value_type(s));
    SourceLoc loc = ir_scan_loc(s);
    ir_scan_expect(s, "%");
    define_value(p, body, ir_scan_name(s, "a name"), loc, param->value);
    param->is_restrict = ir_scan_accept(s, "restrict");
    param->is_aggregate = ir_scan_accept(s, "aggregate");
    if (ir_scan_accept(s, "size"))
        param->size = parse_u32(s);
    if (ir_scan_accept(s, "align"))
        param->align = parse_u32(s);
    if (ir_scan_accept(s, "divergent"))
        param->value->flags |= IR_DIVERGENT;
}

static void parse_func_attributes(Parser *p, IrFunc *fn)
{
    IrScanner *s = &p->scanner;
    for (int index;;) {
        if ((index = ir_scan_accept_any(s, ir_linkage_names)) >= 0)
            fn->linkage = (IrLinkage)index;
        else if ((index = ir_scan_accept_any(s, ir_inlining_names)) >= 0)
            fn->inlining = (IrInlining)index;
        else if (ir_scan_accept(s, "lock_free"))
            fn->is_lock_free = true;
        else if (ir_scan_accept(s, "max_threads"))
            fn->max_threads = parse_u32(s);
        else if (ir_scan_accept(s, "min_blocks"))
            fn->min_blocks = parse_u32(s);
        else if (ir_scan_accept(s, "source"))
            fn->source_name = keep(p, ir_scan_string(s));
        else
            return;
    }
}

static void parse_func(Parser *p, bool is_kernel)
{
    IrScanner *s = &p->scanner;
    Symbol *symbol = ARENA_NEW(&p->scratch, Symbol);
    Body *body = ARENA_NEW(&p->scratch, Body);
    IrType result = (IrType)ir_scan_expect_any(s, ir_type_names, "the result's type");
    SourceLoc loc = origin(p);
    IrFunc *fn = body->fn = symbol->func = ir_add_func(p->module, define_symbol(p, symbol), result);
    fn->loc = loc;
    fn->is_kernel = is_kernel;
    ir_scan_expect(s, "(");
    for (bool more = *s->next != ')'; more; more = ir_scan_accept(s, ","))
        parse_param(p, body);
    ir_scan_expect(s, ")");
    parse_func_attributes(p, fn);
    if (ir_scan_accept(s, "{"))
        parse_blocks(p, body);
    ir_scan_line_end(s);
    VEC_PUSH(&p->scratch, &p->bodies, body);
}

static void parse_initial_value(Parser *p, IrGlobal *global)
{
    IrScanner *s = &p->scanner;
    if (ir_scan_accept(s, "bytes")) {
        p->initialised_bytes += global->size;
        if (p->initialised_bytes > (uint64_t)MAX_INITIALISED_MEGABYTES << 20)
            ir_scan_fail(s, ir_scan_loc(s), "the variables with initial bytes take more than %d MiB",
                         MAX_INITIALISED_MEGABYTES);
        global->bytes = ir_scan_bytes(s, p->module->arena, global->size);
    }
    while (ir_scan_accept(s, "pointer")) {
        IrPointerInit pointer = {.offset = ir_scan_unsigned(s, UINT64_MAX)};
        PendingPointer pending = {global, global->pointers.count, {.loc = ir_scan_loc(s)}};
        ir_scan_expect(s, "@");
        pending.target.name = ir_scan_name(s, "a name");
        pointer.addend = (int64_t)ir_scan_integer(s, 64);
        VEC_PUSH(p->module->arena, &global->pointers, pointer);
        VEC_PUSH(&p->scratch, &p->pointers, pending);
    }
}

static void parse_variable(Parser *p)
{
    IrScanner *s = &p->scanner;
    Symbol *symbol = ARENA_NEW(&p->scratch, Symbol);
    IrType type = parse_value_type(s);
    SourceLoc loc = origin(p);
    IrGlobal *global = symbol->global = ir_add_global(p->module, define_symbol(p, symbol), type);
    global->loc = loc;
    ir_scan_expect(s, "size");
    global->size = ir_scan_unsigned(s, INT64_MAX);
    ir_scan_expect(s, "align");
    global->align = parse_u32(s);
    int linkage = ir_scan_accept_any(s, ir_linkage_names);
    global->linkage = linkage < 0 ? IR_LINK_INTERNAL : (IrLinkage)linkage;
    global->is_declaration = ir_scan_accept(s, "declared");
    global->is_immutable = ir_scan_accept(s, "immutable");
    global->is_host_visible = ir_scan_accept(s, "visible");
    global->is_in_bank = ir_scan_accept(s, "bank");
    if (ir_scan_accept(s, "source"))
        global->source_name = keep(p, ir_scan_string(s));
    parse_initial_value(p, global);
    ir_scan_line_end(s);
}

/* Resolving names. */

static const Symbol *find_symbol(Parser *p, const Operand *operand)
{
    const Symbol *symbol = map_get(&p->symbols, operand->name->id);
    if (!symbol)
        ir_scan_fail(&p->scanner, operand->loc, "undefined symbol '@%s'", operand->name->text);
    return symbol;
}

static IrInst *resolve(Parser *p, const Body *body, const Operand *operand)
{
    if (!operand->name)
        return operand->constant;
    if (operand->is_symbol) {
        const Symbol *symbol = find_symbol(p, operand);
        return symbol->func ? ir_func_address(body->fn, symbol->func) : ir_global_address(body->fn, symbol->global);
    }
    IrInst *value = map_get(&body->values, operand->name->id);
    if (!value)
        ir_scan_fail(&p->scanner, operand->loc, "undefined value '%%%s'", operand->name->text);
    return value;
}

/* A block's first phi gives the order of its predecessors. The two tables, by block id, are zero between calls. */
static void resolve_phi(Parser *p, const Body *body, const PendingInst *phi, uint32_t *edges, IrInst **values)
{
    IrBlockVec *preds = &phi->inst->block->preds;
    if (phi->operands.count != preds->count)
        ir_scan_fail(&p->scanner, phi->loc, "the phi has %u values for %u incoming edges", phi->operands.count,
                     preds->count);
    for (uint32_t i = 0; i < preds->count; i++)
        edges[preds->items[i]->id]++;
    for (uint32_t i = 0; i < preds->count; i++) {
        const Operand *operand = &phi->operands.items[i];
        uint32_t from = operand->from->id;
        IrInst *value = resolve(p, body, operand);
        if (!edges[from]--)
            ir_scan_fail(&p->scanner, operand->loc, "no edge is left that comes from this block");
        if (values[from] && values[from] != value)
            ir_scan_fail(&p->scanner, operand->loc, "the phi has another value for this block already");
        values[from] = value;
        if (!phi->inst->prev)
            preds->items[i] = operand->from;
    }
    for (uint32_t i = 0; i < preds->count; i++)
        ir_add_arg(body->fn, phi->inst, values[preds->items[i]->id]);
    for (uint32_t i = 0; i < preds->count; i++)
        values[preds->items[i]->id] = NULL;
}

static void resolve_body(Parser *p, const Body *body)
{
    uint32_t *edges = ARENA_ARRAY(&p->scratch, uint32_t, body->fn->block_ids);
    IrInst **values = ARENA_ARRAY(&p->scratch, IrInst *, body->fn->block_ids);
    for (uint32_t i = 0; i < body->label_list.count; i++) {
        const Label *label = body->label_list.items[i];
        if (!label->is_defined)
            ir_scan_fail(&p->scanner, label->first_use, "undefined label '%s'", label->name->text);
    }
    for (uint32_t i = 0; i < body->insts.count; i++) {
        const PendingInst *pending = &body->insts.items[i];
        if (pending->inst->op == IR_PHI)
            resolve_phi(p, body, pending, edges, values);
        else
            for (uint32_t k = 0; k < pending->operands.count; k++)
                ir_add_arg(body->fn, pending->inst, resolve(p, body, &pending->operands.items[k]));
    }
    ir_renumber(body->fn);
}

static void resolve_module(Parser *p)
{
    for (uint32_t i = 0; i < p->pointers.count; i++) {
        const PendingPointer *pending = &p->pointers.items[i];
        const Symbol *symbol = find_symbol(p, &pending->target);
        pending->owner->pointers.items[pending->index].global = symbol->global;
        pending->owner->pointers.items[pending->index].func = symbol->func;
    }
    for (uint32_t i = 0; i < p->bodies.count; i++)
        resolve_body(p, p->bodies.items[i]);
}

static uint32_t parse_version(IrScanner *s)
{
    ir_scan_blank_lines(s);
    if (!ir_scan_accept(s, "ir"))
        ir_scan_expected(s, "'ir' and a version, with which IR text starts");
    SourceLoc loc = ir_scan_loc(s);
    uint32_t version = parse_u32(s);
    if (!version || version > IR_TEXT_VERSION)
        ir_scan_fail(s, loc, "this is version %u of the IR, and this compiler reads 1 to %d; compile it again", version,
                     IR_TEXT_VERSION);
    return version;
}

static bool parse_module(Parser *p)
{
    IrScanner *s = &p->scanner;
    if (setjmp(s->failure))
        return false;
    p->version = parse_version(s);
    p->module->has_line_info = ir_scan_accept(s, "lineinfo");
    ir_scan_line_end(s);
    while (s->next < s->file->text + s->file->size) {
        if (accept_directive(p))
            continue;
        if (ir_scan_accept(s, "variable"))
            parse_variable(p);
        else if (ir_scan_accept(s, "kernel"))
            parse_func(p, true);
        else if (ir_scan_accept(s, "func"))
            parse_func(p, false);
        else
            ir_scan_expected(s, "'variable', 'func' or 'kernel'");
    }
    resolve_module(p);
    return true;
}

bool ir_parse(IrModule *module, const SourceFile *file, Diags *diags)
{
    Parser p = {.scanner = {.file = file, .next = file->text, .diags = diags}, .module = module};
    p.scanner.names.arena = &p.scratch;
    for (IrOp op = IR_PHI; op < IR_OP_COUNT; op++)
        *map_slot(&p.scratch, &p.ops, names_get(&p.scanner.names, ir_ops[op].name)->id) = (void *)&ir_ops[op];
    bool parsed = parse_module(&p);
    arena_free(&p.scratch);
    return parsed;
}
