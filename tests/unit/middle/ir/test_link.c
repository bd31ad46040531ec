/* Linking modules. */
#include "middle/ir/link.h"
#include "middle/ir/verify.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

static Arena arena;

/* The diagnostics, or else what @main returns. */
static const char *link_and_run(const char *first, const char *second, bool second_is_optional)
{
    Sources sources = {.arena = &arena};
    Buffer messages = {.arena = &arena};
    Diags diags = {.sources = &sources, .capture = &messages};
    IrModule linked = {.arena = &arena};
    IrLinkInput inputs[] = {{module_from_text(&arena, first), "a.o", false},
                            {module_from_text(&arena, second), "b.o", second_is_optional}};
    if (!ir_link(&linked, inputs, COUNT_OF(inputs), &diags))
        return buffer_text(&messages);
    const char *fault = ir_verify_module(&linked, &arena);
    if (fault)
        return fault;
    Interpreter *in = interpreter_new(&arena, &linked);
    uint64_t result = interpreter_run(in, func_named(&linked, "main"), NULL);
    return in->failure ? in->failure : arena_printf(&arena, "%d", (int)result);
}

#define MAIN "func i32 @main() external {\na:\n%r = call i32 @f\nreturn %r\n}\n"
#define F(linkage, value) "func i32 @f() " linkage " {\na:\nreturn i32 " value "\n}\n"

static void the_strongest_definition_wins(void)
{
    CHECK_TEXT(link_and_run(MAIN "func i32 @f() external\n", F("external", "2"), false), "2");
    CHECK_TEXT(link_and_run(MAIN F("inline", "1"), F("inline", "2"), false), "1");
    CHECK_TEXT(link_and_run(MAIN F("inline", "1"), F("external", "2"), true), "2");
    CHECK_TEXT(link_and_run(MAIN F("external", "1"), F("external", "2"), true), "1");
}

static void internal_symbols_stay_apart(void)
{
    CHECK_TEXT(link_and_run(MAIN F("internal", "1"), F("external", "2"), false), "1");
    CHECK_TEXT(link_and_run(F("internal", "1"), MAIN F("internal", "2"), false), "2");
    CHECK_TEXT(link_and_run(MAIN "func i32 @f() external\n", F("internal", "2"), false),
               "a call of a function that is only declared");
}

static void initial_pointers_follow(void)
{
    CHECK_TEXT(link_and_run("variable ptr.global @v size 0 align 4 external declared\nfunc i32 @f() external\n"
                            "variable ptr.constant @table size 16 align 8 pointer 0 @v 4 pointer 8 @f 0\n"
                            "func i32 @main() external {\na:\n%p = load ptr @table\n%x = load i32 %p\n%at = ptradd "
                            "ptr.constant @table, i64 8\n"
                            "%f = load ptr %at\n%y = call i32 %f\n%r = add i32 %x, %y\nreturn %r\n}\n",
                            "variable ptr.global @v size 8 align 4 external bytes \"0100000028\"\n" F("external", "2"),
                            false),
               "42");
}

static void check_error(const char *first, const char *second, const char *message)
{
    const char *got = link_and_run(first, second, false);
    CHECK_MSG(strstr(got, message), "wanted \"%s\", got \"%s\"", message, got);
}

static void conflicts_are_errors(void)
{
    const char *variable = "variable ptr.global @f size 4 align 4 external\n";
    check_error(F("external", "1"), F("external", "2"), "error: 'f' is defined twice: in 'a.o' and in 'b.o'");
    check_error(F("external", "1"), "func i32 @f(i32 %x) external\n", "different parameter or result types");
    check_error(variable, "func i32 @f() external\n", "a function in one file and a variable in another");
    check_error(variable, "variable ptr.constant @f size 4 align 4 external declared\n", "different memory spaces");
    check_error(variable, "variable ptr.global @f size 8 align 4 external declared\n", "different sizes");
}

int main(void)
{
    RUN(the_strongest_definition_wins);
    RUN(internal_symbols_stay_apart);
    RUN(initial_pointers_follow);
    RUN(conflicts_are_errors);
    arena_free(&arena);
    return check_status();
}
