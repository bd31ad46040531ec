/* scope.c - the names that PTX declares: registers, variables, labels and jump tables.
 *
 * Those of a function form one list, newest first, since a scope may span several asm statements. */
#include "front/ptx/text.h"

typedef enum { NAME_OF_SCOPE, NAME_OF_OPERAND, NAME_OF_LABEL, NAME_OF_TARGETS } NameKind;

struct PtxName {
    NameKind kind;
    const char *text;
    PtxName *earlier;
    SourceLoc loc;
    PtxOperand meaning;
    IrBlockVec targets;
    IrBlock *block;
    bool is_placed;
};

static PtxName *add_name(Ptx *p, NameKind kind, const char *text)
{
    PtxName *name = ARENA_NEW(p->e->arena, PtxName);
    *name = (PtxName){.kind = kind, .text = text, .earlier = p->e->ptx_names, .loc = p->e->b.loc};
    return p->e->ptx_names = name;
}

static const PtxName *find_name(const Ptx *p, NameKind kind, const char *text)
{
    const PtxName *name = p->e->ptx_names;
    while (name && (name->kind != kind || strcmp(name->text, text) != 0))
        name = name->earlier;
    return name;
}

void ptx_declare(Ptx *p, const char *name, PtxOperand meaning)
{
    add_name(p, NAME_OF_OPERAND, name)->meaning = meaning;
}

const PtxOperand *ptx_find(const Ptx *p, const char *name)
{
    const PtxName *found = find_name(p, NAME_OF_OPERAND, name);
    return found ? &found->meaning : NULL;
}

/* It belongs to no scope. */
const PtxOperand *ptx_carry(Ptx *p)
{
    Emitter *e = p->e;
    if (!e->ptx_carry) {
        e->ptx_carry = ARENA_NEW(e->arena, PtxName);
        e->ptx_carry->meaning = ptx_new_register(p, IR_I1);
    }
    return &e->ptx_carry->meaning;
}

void ptx_declare_targets(Ptx *p, const char *name, IrBlockVec targets)
{
    add_name(p, NAME_OF_TARGETS, name)->targets = targets;
}

IrBlockVec ptx_branch_targets(Ptx *p, const char *name)
{
    const PtxName *found = find_name(p, NAME_OF_TARGETS, name);
    if (!found)
        ptx_fail(p, "'%s' is not a list of branch targets", name);
    return found->targets;
}

/* A label may be placed further on, so each is taken to belong to the innermost scope until that closes. */
static PtxName *label_in_scope(Ptx *p, const char *text)
{
    for (PtxName *name = p->e->ptx_names; name && name->kind != NAME_OF_SCOPE; name = name->earlier)
        if (name->kind == NAME_OF_LABEL && !strcmp(name->text, text))
            return name;
    PtxName *label = add_name(p, NAME_OF_LABEL, text);
    label->block = new_block(p->e);
    return label;
}

IrBlock *ptx_label(Ptx *p, const char *name)
{
    return label_in_scope(p, name)->block;
}

void ptx_place_label(Ptx *p, const char *name)
{
    PtxName *label = label_in_scope(p, name);
    if (label->is_placed)
        ptx_fail(p, "the label '%s' is defined twice", name);
    label->is_placed = true;
    enter_block(p->e, label->block);
}

static bool is_open_label(const PtxName *name)
{
    return name->kind == NAME_OF_LABEL && !name->is_placed;
}

void ptx_open_scope(Ptx *p)
{
    add_name(p, NAME_OF_SCOPE, "{");
}

/* A label that has only been jumped to leads on to the one of its name further out. */
void ptx_close_scope(Ptx *p)
{
    const PtxName *newest = p->e->ptx_names, *start = find_name(p, NAME_OF_SCOPE, "{");
    if (!start)
        ptx_fail(p, "'}' closes nothing");
    p->e->ptx_names = start->earlier;
    for (const PtxName *name = newest; name != start; name = name->earlier) {
        if (is_open_label(name)) {
            IrBuilder b = ir_builder_at_end(name->block, name->loc);
            ir_jump(&b, ptx_label(p, name->text));
        }
    }
}

void finish_assembly(Emitter *e)
{
    for (const PtxName *name = e->ptx_names; name; name = name->earlier)
        if (is_open_label(name))
            diag_error(e->lowering->unit->diags, name->loc, "inline PTX: the label '%s' is not defined", name->text);
}
