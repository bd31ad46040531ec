/* template.h - templates: arguments, deduction and instances. */
#ifndef BARRACUDA_SEMA_TEMPLATE_H
#define BARRACUDA_SEMA_TEMPLATE_H
#include "front/sema/expr.h"

/* template.c */
TemplateArg type_argument(Type *type);
/* What stands for the parameter `index` until it is bound. */
TemplateArg parameter_placeholder(Sema *s, TemplateArgKind kind, uint32_t index, bool is_pack, const Name *name);
/* Those of all its parameters. */
TemplateArgs placeholder_arguments(Sema *s, const Template *template);
/* Declares a parameter in the current scope, as `value`, which is an ARG_PACK for a pack. */
void bind_parameter(Sema *s, const TemplateParameter *parameter, TemplateArg value);
/* Moves to `position` with the first parameters of `source` bound. sema_leave returns. */
void enter_template(Sema *s, const TemplateSource *source, TemplateArgs arguments, uint32_t position);
/* The same, for tokens in which an error is a substitution failure. */
void enter_substitution(Sema *s, const TemplateSource *source, TemplateArgs arguments, uint32_t position);
/* Checks `given` for the next parameter after `earlier`, and converts it. ARG_NONE asks for the default. */
TemplateArg complete_argument(Sema *s, Template *template, TemplateArgs earlier, TemplateArg given, SourceLoc loc);
/* One argument for each parameter, with packs gathered and defaults filled in. */
TemplateArgs match_arguments(Sema *s, Template *template, TemplateArgs given, SourceLoc loc);
TemplateArgs flatten_arguments(Sema *s, TemplateArgs arguments);

/* structural.c: the variable that stands for `value` as a template argument of this class type. */
Expr *class_argument(Sema *s, Type *type, Expr *value);

/* instance.c */
Type *specialize_type(Sema *s, Template *template, TemplateArgs given, SourceLoc loc);
Variable *specialize_variable(Sema *s, Template *template, TemplateArgs given, SourceLoc loc);
/* `arguments` are complete. This substitutes them into the declaration, and so may fail softly. */
Function *specialize_function(Sema *s, Template *template, TemplateArgs arguments, SourceLoc loc);
Decl *find_instance(const Template *template, TemplateArgs arguments);
void add_instance(Sema *s, Template *template, TemplateArgs arguments, Decl *decl);
void instantiate_class(Sema *s, Class *class, SourceLoc loc);
/* Fails if what `decl` names may have a specialisation that was set aside. */
void check_specializations_are_read(Sema *s, const Decl *decl, SourceLoc loc);
/* Gives an instance the body of its template, if that has one by now. */
void attach_template_body(Sema *s, Function *function, SourceLoc loc);
/* Whether two partial specialisations, or members of them, are written for the same arguments. */
bool same_pattern(const TemplateSource *a, const TemplateSource *b);
/* Reads the definitions of `member` that stand outside the class templates around it. */
void replay_outer_definitions(Sema *s, Decl *member);

/* deduce.c. These return NULL if deduction or substitution fails, and then say why if `why` is not NULL. */
Function *deduce_call(Sema *s, Template *template, const Id *id, ExprVec arguments, SourceLoc loc, const char **why);
/* `type` is a function type, or NULL to use only the explicit arguments. */
Function *deduce_from_type(Sema *s, Template *template, const Id *id, Type *type, SourceLoc loc);
Function *deduce_conversion(Sema *s, Template *template, Type *to, SourceLoc loc);
/* The first `count` of a function template's arguments, as far as a call gives them; the others are ARG_NONE. */
bool deduce_leading(Sema *s, Template *template, ExprVec arguments, uint32_t count, TemplateArgs *deduced);
/* Likewise all of any template's, from a function type over its parameters that takes so many arguments. */
bool deduce_by_signature(Sema *s, const Template *template, Type *signature, ExprVec arguments, TemplateArgs *deduced);
/* Whether `arguments` fit the pattern of `source`, and with what values of its parameters. */
bool deduce_pattern(Sema *s, const TemplateSource *source, TemplateArgs arguments, TemplateArgs *deduced);
bool pattern_is_more_specialized(Sema *s, const TemplateSource *a, const TemplateSource *b);
/* In a call with so many arguments, or UINT32_MAX to compare whole types. */
bool template_is_more_specialized(Sema *s, Template *a, Template *b, uint32_t argument_count);
/* What the first template parameter is if `pattern` takes `argument`, or NULL. */
Type *deduce_one(Sema *s, Type *pattern, Expr *argument);

/* subsume.c: C++20's constraints. */
Constrained constrained_template(const Template *template, TemplateArgs arguments);
Constrained constrained_function(const Function *function);
bool is_more_constrained(Sema *s, Constrained a, Constrained b);
void require_satisfied(Sema *s, const Template *template, TemplateArgs arguments, SourceLoc loc);
/* Whether its trailing requires-clause holds, if it has one. */
bool function_is_satisfied(Sema *s, Function *function);

/* placeholder.c: `auto`, and class templates named without arguments. */
bool type_has_placeholder(const Type *type);
Type *deduce_placeholder(Sema *s, Type *declared, Initializer initializer, SourceLoc loc);
#endif
