/* class.h - classes: their completion, bases, access rules and special member functions. */
#ifndef BARRACUDA_SEMA_CLASS_H
#define BARRACUDA_SEMA_CLASS_H
#include "front/sema/scope.h"

#define SPECIAL_BIT(special) (1u << (special))

/* A base or member initialiser of a constructor. `target` is a Field or a Class. */
typedef struct {
    Decl *target;
    Initializer initializer;
    SourceLoc loc;
} MemberInitializer;

typedef VEC(MemberInitializer) MemberInitializers;

/* A class of the current scope, which is not yet bound to its name. */
Class *class_new(Sema *s, const Name *name, SourceLoc loc);
/* Makes the class's scope, inside the current one, and enters it. */
void class_begin(Sema *s, Class *class);
void class_add_base(Sema *s, Class *class, Base base, SourceLoc loc);
Field *class_add_field(Sema *s, Class *class, const Name *name, Type *type, SourceLoc loc);
/* Notes what a member function, or the pattern of a member template, means for its class. */
void class_add_function(Sema *s, Class *class, Function *function, bool is_template);
/* Makes the members of an anonymous struct or union members of `scope`. */
void class_inject_members(Sema *s, Class *anonymous, Decl *holder, Scope *scope);
void class_finish(Sema *s, Class *class);

/* Whether the small headers only declare it, as they do std::vector. To need its definition is an error. */
bool class_is_opaque(const Sema *s, const Class *class);
/* These instantiate the class if they can. One that could not be read is complete, but has no layout. */
bool class_is_complete(Sema *s, Class *class, SourceLoc loc);
void require_complete(Sema *s, Type *type, SourceLoc loc);
/* Complete, and not abstract: there can be an object of it. */
void require_concrete(Sema *s, Type *type, SourceLoc loc);
/* The scope in which `type::` looks. */
Scope *require_scope(Sema *s, Type *type, SourceLoc loc);

/* How many steps lead from `derived` to `base`: 0 if they are the same, and -1 if it is no base. */
int class_distance(Sema *s, Class *derived, const Class *base);
bool class_has_virtual_base(const Class *class, const Class *base);
/* Whether its constructors may name `part` among their initialisers: itself, a direct base or a virtual one. */
bool class_initializes(const Class *class, const Class *part);
/* Whether `base` is an ambiguous base of it. */
bool class_has_twice(const Class *class, const Class *base);
/* Whether the members of `class` hide those of `other`, which lies in a virtual base of it, along every path. */
bool class_dominates(Sema *s, const Class *class, const Class *other);
/* The base indices along a way to `base`, of which there must be only one in `derived`. */
IndexVec class_path(Sema *s, Class *derived, const Class *base, bool checks_access, SourceLoc loc);
/* The same, for what cannot pass through a virtual base: a cast from `base`, or of a pointer to a member. */
IndexVec class_fixed_path(Sema *s, Class *derived, const Class *base, bool checks_access, SourceLoc loc);
void check_access(Sema *s, const Binding *binding, SourceLoc loc);
/* Of a member that was looked for in `named`, which may be NULL, or derive privately from the member's own class. */
void check_access_in(Sema *s, const Binding *binding, const Type *named, SourceLoc loc);
/* Of a member that is not static, used on `object`. */
void check_access_through(Sema *s, const Binding *binding, const Expr *object, SourceLoc loc);

/* Declares the implicit members, if the class is complete. */
void class_declare_specials(Sema *s, Class *class);
/* What must run on each element of an object of this type when it ends, or NULL. */
Function *destructor_for(Sema *s, Type *type, SourceLoc loc);
Function *class_destructor(Sema *s, Class *class, SourceLoc loc);
bool function_is_trivial(const Function *function);
bool function_is_deleted(Sema *s, Function *function);
/* The constructor of `class` that stands for one that it inherits. */
Function *inheriting_constructor(Sema *s, Class *class, Function *inherited);
/* The statements that a constructor and a destructor begin with. */
void emit_member_initializers(Sema *s, MemberInitializers written, StmtVec *out);
void emit_member_destructors(Sema *s, StmtVec *out);
/* comparison.c */
void emit_comparison(Sema *s, const Function *function, StmtVec *out);
/* new.c. If the destructor is virtual, and the memory of this class is not released by the plain operator delete, it
 * gets a function that calls the right one, which its virtual tables point to. */
void declare_deallocator(Sema *s, Class *class, SourceLoc loc);
void emit_deallocator(Sema *s, Expr *object, StmtVec *out);
/* deleted.c. Fails if a defaulted special member is deleted for a reason that its body does not show. */
void check_not_deleted(Sema *s, const Function *function);
/* Whether `const T x;` gives x a value, [dcl.init]/7. */
bool is_initialized_by_default(Type *type);
/* Gives a defaulted function its body. */
void synthesize_body(Sema *s, Function *function);
#endif
