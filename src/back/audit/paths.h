/* paths.h - a decoded function, and walks along all the paths that leave one of its instructions. */
#ifndef BARRACUDA_AUDIT_PATHS_H
#define BARRACUDA_AUDIT_PATHS_H
#include "back/audit/audit.h"
#include "base/vec.h"
#include "target/isa/counters.h"
#include "target/isa/registers.h"

typedef struct Node Node;
struct Node {
    IsaInst inst[2];
    const IsaInfo *info; /* of inst[0] */
    uint32_t offset;
    AuditAccess access;
    RegisterSet reads, writes;
    CounterWait wait;
    Node *next, *target;   /* either can be NULL */
    bool leaves;           /* a call or a return */
    uint64_t marked_pairs; /* the SGPR pairs that a VALU may have read, up to and including this one */
    /* The states in which the walk of this number has been here. */
    uint32_t walk;
    uint64_t seen_states;
};

typedef struct {
    Node *node;
    int state;
} Visit;

typedef struct {
    Arena *arena;
    AuditInput input;
    VEC(Node) nodes;
    VEC(Visit) pending;
    uint32_t walk;
    bool has_fence, has_system_store; /* without these, no store needs a wait */
    bool lower_is_worse;              /* in this walk, so a visit in one state covers all higher ones */
    const char *finding;
} Audit;

/* A step returns the state after `node`, which is below 64, or one of these. */
enum { WALK_SAFE = -1, WALK_FAULT = -2 };
typedef int WalkStep(const Audit *audit, const Node *origin, const Node *node, int state);

void audit_decode(Audit *audit);
/* Starts after `origin`, in state 0. A fault is reported as "NODE `complaint` ORIGIN". */
void audit_walk(Audit *audit, const Node *origin, WalkStep *step, const char *complaint);
/* `other` may be NULL. Only the first report is kept. */
void audit_report(Audit *audit, const Node *node, const char *complaint, const Node *other);

void audit_find_fences(Audit *audit);
void audit_waits(Audit *audit, const Node *node);
void audit_mark_pairs(Audit *audit);
void audit_hazards(Audit *audit, const Node *node);

static inline bool node_is(const Node *node, IsaOp op)
{
    return node && node->inst->op == op;
}

static inline bool node_has(const Node *node, uint32_t properties)
{
    return (node->info->properties & properties) != 0;
}
#endif
