/* init.h - implicit conversions and initialisation, [conv] and [dcl.init].
 * Each function that initialises returns a prvalue of the type, or a glvalue if the type is a reference. */
#ifndef BARRACUDA_SEMA_INIT_H
#define BARRACUDA_SEMA_INIT_H
#include "front/sema/expr.h"

typedef enum { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_USER, RANK_ELLIPSIS, RANK_NONE } Rank;

/* What is needed to tell which of two implicit conversions is better, [over.ics.rank]. */
typedef struct {
    Rank rank;
    Rank standard; /* of the standard conversion, or of the one after `via` */
    Function *via; /* NULL for an aggregate's list, or if it is ambiguous */
    Type *target;  /* without a reference; NULL if the conversion is not to be compared */
    /* The classes of a conversion from derived to base, or of a member pointer's from base to derived.
     * `base` is NULL for `void *`. */
    Class *derived, *base;
    ReferenceKind reference;
    bool adds_qualifiers, is_pointer_to_bool, is_initializer_list;
    bool is_explicit;         /* a list needs such a constructor, so making the conversion is an error */
    bool is_second_promotion; /* of an enumeration, past its underlying type */
    bool ignores_category;    /* the object of a member function with neither & nor && */
} Conversion;

/* Whether an explicit conversion function may be used: in `T x(from)`, and there for the parameter of T's copy or move
 * constructor. For the temporary of any other reference, one is used only if nothing implicit will do. */
typedef enum { NOT_DIRECT, DIRECT, DIRECT_TO_COPY } Directness;

/* convert.c */
Conversion classify_conversion(Sema *s, Expr *from, Type *to, bool allows_user);
Conversion classify_direct(Sema *s, Expr *from, Type *to, Directness directness);
/* Of the object of a member function with this type. */
Conversion classify_object(Sema *s, const Expr *object, Class *class, const Type *function);
/* Whether the types differ only in qualifiers, at any depth; and if those of `to` may be added implicitly. */
bool types_are_similar(const Type *a, const Type *b);
bool adds_only_qualifiers(const Type *from, const Type *to);
/* 0 if a reference to `to` would refer to a whole `from`, but for qualifiers; more if to a base of it, and -1 if they
 * are unrelated. */
int reference_distance(Sema *s, const Type *from, const Type *to);
/* Whether a reference to `to` can refer to that very object, or to a base of it. */
bool reference_is_compatible(Sema *s, Type *from, Type *to);
bool keeps_qualifiers(const Type *from, const Type *to);
bool reference_takes_rvalues(const Type *reference);
/* The element type of a std::initializer_list, or NULL. */
Type *initializer_list_element(const Type *type);

/* ranking.c */
typedef enum { FIT_BETTER, FIT_WORSE, FIT_SAME, FIT_MIXED } Fit;
/* How one list of conversions compares with another. */
Fit compare_fits(Sema *s, const Conversion *a, const Conversion *b, uint32_t count);

/* init.c */
Expr *copy_initialize(Sema *s, Type *type, Expr *from);
Expr *direct_initialize(Sema *s, Type *type, ExprVec arguments, SourceLoc loc);
/* From or to a class that is not related to the other type. */
Expr *convert_by_user(Sema *s, Expr *from, Type *to, Directness directness);
Expr *default_initialize(Sema *s, Type *type, SourceLoc loc);
Expr *value_initialize(Sema *s, Type *type, SourceLoc loc);
Expr *initialize(Sema *s, Type *type, Initializer initializer, SourceLoc loc);
/* Copies or moves an object of any type, arrays included. */
Expr *clone_object(Sema *s, Type *type, Expr *from);
Expr *default_member_value(Sema *s, Field *field);
/* Makes the temporaries that an initialiser binds live as long as the variable. */
void extend_temporaries(Expr *initializer);

/* list.c. The result's type gives an unbounded array its length. */
Expr *member_pointer_to_derived(Sema *s, Expr *value, Class *derived, bool checks_access);
/* C++20's `T(a, b)`, where T has no such constructor. */
Expr *aggregate_from_parentheses(Sema *s, Type *type, ExprVec arguments, SourceLoc loc);
Expr *list_initialize(Sema *s, Type *type, Expr *list, bool is_direct);
Conversion classify_list(Sema *s, Expr *list, Type *to, bool allows_user);
/* Whether it is a function, or a template of one, whose first parameter is a std::initializer_list. */
bool takes_initializer_list(const Decl *decl);
bool string_initializes(const Type *array, const Expr *from);
Expr *string_initialize(Sema *s, Type *array, const Expr *string);
#endif
