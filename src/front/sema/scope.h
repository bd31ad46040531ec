/* scope.h - scopes and name lookup.
 *
 * Each binding remembers the token at which it was made, and lookup outside classes ignores those that come after the
 * parser's position. So a body that is read late, or read again for an instance, sees what it saw where it stands. */
#ifndef BARRACUDA_SEMA_SCOPE_H
#define BARRACUDA_SEMA_SCOPE_H
#include "front/sema/sema.h"

typedef enum { SCOPE_NAMESPACE, SCOPE_CLASS, SCOPE_ENUM, SCOPE_TEMPLATE, SCOPE_PARAMETERS, SCOPE_BLOCK } ScopeKind;

struct Binding {
    const Name *name;
    Decl *decl;
    Scope *scope;
    uint32_t position;
    Access access;
    Class *friend_of; /* declared only as a friend, so that only argument-dependent lookup finds it */
    Binding *previous, *same_name;
};

typedef struct {
    Scope *nominated;
    uint32_t position;
} Directive;

struct Scope {
    ScopeKind kind;
    Scope *parent;
    Decl *owner; /* the parent of what is declared here */
    Binding *newest;
    uint32_t count;
    Map index;                 /* by name, once there are too many to search */
    VEC(Directive) directives; /* `using namespace`, and inline and unnamed namespaces */
    Type *guided;              /* the class whose constructors are read here as deduction guides, or NULL */
    bool is_templated, has_packs;
    bool has_placeholders; /* a template parameter stands for itself here, or for something else that is dependent */
    bool is_closed;        /* a parameter list that has been read to its end */
};

typedef VEC(Binding *) Found;

/* A template parameter that is not a pack, or one element of a pack. */
typedef struct {
    Decl decl;
    TemplateArg value;
} Argument;

typedef struct {
    Decl decl;
    TemplateArgKind kind; /* ARG_VALUE for function parameters */
    DeclVec elements;     /* Arguments or Variables. An unbound pack has one, which is an expansion */
} Pack;

/* A name as written, perhaps qualified, with what lookup made of it. */
typedef struct {
    SourceLoc loc;
    uint32_t position; /* of its last component */
    bool is_qualified, has_arguments;
    Scope *qualifier;     /* NULL if absent or dependent */
    Type *qualifier_type; /* if the qualifier is a type */
    const Name *name;
    FunctionKind kind;
    Operator op;
    Type *named_type; /* what a conversion function converts to, or a destructor destroys */
    TemplateArgs arguments;
    Found found;
    Decl *decl;               /* the first found, or its current element if that is a pack */
    Type *type;               /* if it names a type */
    uint32_t alias_alignment; /* what a typedef adds to that type, or 0 */
} Id;

typedef enum { LOOKUP_ANY, LOOKUP_TYPES /* and namespaces */, LOOKUP_OUTSIDE_CLASSES } LookupMode;

/* A scope inside the current one. With no `owner`, it has its parent's. */
Scope *scope_new(Sema *s, ScopeKind kind, Decl *owner);
Scope *scope_push(Sema *s, ScopeKind kind);
void scope_pop(Sema *s);
/* Continues inside a class or namespace, keeping the template parameters that have just been declared. */
void scope_reenter(Sema *s, Scope *target);
/* Where a declaration at this point belongs: the nearest scope that is not one of template parameters. */
Scope *scope_for_declarations(const Sema *s);
Scope *scope_namespace(Scope *scope);
bool scope_encloses(const Scope *outer, const Scope *inner);

Binding *scope_bind(Sema *s, Scope *scope, const Name *name, Decl *decl);
void scope_nominate(Sema *s, Scope *scope, Scope *nominated);
/* The newest binding of a name in this very scope, visible or not; the others follow through same_name. */
Binding *scope_find(const Scope *scope, const Name *name);

Found lookup_unqualified(Sema *s, const Name *name, LookupMode mode);
/* In a namespace, an enumeration, or a class that is complete or being defined. */
Found lookup_qualified(Sema *s, Scope *scope, const Name *name, LookupMode mode);
void lookup_by_arguments(Sema *s, const Name *name, ExprVec arguments, Found *found);
/* Something of namespace std, wherever it is declared, or NULL. */
Decl *lookup_standard(Sema *s, const char *name);
/* std::array, std::pair, std::tuple and their parts: classes that hold what they are given and own nothing else. */
bool is_standard_wrapper(const Decl *decl);
bool is_in_namespace_std(const Decl *decl);
bool is_standard_template(const Decl *decl, const char *name);

bool decl_is_function(const Decl *decl); /* or function template */
bool decl_is_type(const Decl *decl);     /* or a template of types */
bool position_is_in_library(const Sema *s, uint32_t position);

/* Says that lookup found nothing, and suggests a name that is spelled alike. `what` is a noun. */
NO_RETURN void fail_undeclared(Sema *s, const Id *id, const char *what);
#endif
