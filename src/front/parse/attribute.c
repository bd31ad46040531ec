/* Attributes in their standard, GNU and CUDA spellings. Those that change nothing about device code are passed over. */
#include "front/parse/parser.h"

bool at_attribute(const Sema *s)
{
    switch (ahead(s, 0)) {
    case TOKEN_LBRACKET: return ahead(s, 1) == TOKEN_LBRACKET;
    case TOKEN_KW_ATTRIBUTE:
    case TOKEN_KW_ALIGNAS:
    case TOKEN_KW_EXTENSION: return true;
    default: return ahead(s, 0) >= TOKEN_KW_GLOBAL && ahead(s, 0) <= TOKEN_KW_GRID_CONSTANT;
    }
}

static void parse_alignment(Sema *s, Attributes *attributes)
{
    enum { LARGEST_USEFUL = 16, LARGEST_ALLOWED = 1 << 28 };
    if (!at(s, TOKEN_LPAREN)) {
        attributes->alignment = MAX(attributes->alignment, LARGEST_USEFUL);
        return;
    }
    SourceLoc loc = current_loc(s);
    bool saved = open_bracket(s, TOKEN_LPAREN);
    for (Element e = element_begin(s); element_next(s, &e);) {
        Expr *value = try_alias_alignment(s);
        Type *type = value ? NULL : try_type_id(s, false);
        value = value ? value : type ? expr_alignof(s, type, NULL, loc) : parse_conditional(s);
        if (!element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)) || value->is_dependent)
            continue;
        int64_t alignment = constant_integer(s, value);
        if (alignment < 0 || alignment > LARGEST_ALLOWED || (alignment && !is_power_of_two((uint64_t)alignment)))
            sema_fail(s, value->loc, "an alignment must be a power of two, up to %d", LARGEST_ALLOWED);
        attributes->alignment = MAX(attributes->alignment, (uint32_t)alignment);
    }
    close_bracket(s, TOKEN_RPAREN, saved);
}

bool is_attribute(const Name *name, const char *word)
{
    size_t length = strlen(word);
    return name_is(name, word) || (name->length == length + 4 && !strncmp(name->text, "__", 2) &&
                                   !strncmp(name->text + 2, word, length) && !strcmp(name->text + 2 + length, "__"));
}

static void parse_named_attribute(Sema *s, Attributes *attributes)
{
    static const char *const refused[] = {"ext_vector_type", "cleanup", "address_space"};
    if (ahead(s, 1) == TOKEN_SCOPE)
        s->context.position += 2;
    if (!at(s, TOKEN_IDENTIFIER) && !token_is_keyword(peek(s)))
        fail_expected(s, "an attribute");
    const Token *token = advance(s);
    const Name *name = token->name;
    if (is_attribute(name, "aligned")) {
        parse_alignment(s, attributes);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (is_attribute(name, refused[i]))
            sema_refuse(s, token->loc, arena_printf(s->arena, "the attribute '%s' is", refused[i]));
    attributes->is_packed |= is_attribute(name, "packed");
    attributes->has_no_unique_address |= is_attribute(name, "no_unique_address");
    attributes->is_force_inline |= is_attribute(name, "always_inline");
    attributes->is_noinline |= is_attribute(name, "noinline");
    attributes->targets |= is_attribute(name, "device")   ? TARGET_DEVICE
                           : is_attribute(name, "host")   ? TARGET_HOST
                           : is_attribute(name, "global") ? TARGET_KERNEL
                                                          : 0;
    attributes->storage = is_attribute(name, "shared")     ? STORAGE_SHARED
                          : is_attribute(name, "constant") ? STORAGE_CONSTANT
                          : is_attribute(name, "managed")  ? STORAGE_MANAGED
                                                           : attributes->storage;
    if (!at(s, TOKEN_LPAREN))
        return;
    uint32_t end = step_over(s, s->context.position);
    if (is_attribute(name, "launch_bounds")) {
        attributes->launch_bounds = defer_here(s);
    } else if (is_attribute(name, "computed")) {
        attributes->computed = s->context.position;
    } else if (is_attribute(name, "mode") || is_attribute(name, "vector_size")) {
        if (!attributes->may_change_type)
            sema_refuse(s, token->loc, arena_printf(s->arena, "the attribute '%s' in this position is", name->text));
        *(is_attribute(name, "mode") ? &attributes->mode : &attributes->vector_size) = s->context.position;
    } else if (is_attribute(name, "unavailable")) {
        advance(s);
        attributes->unavailable = parse_string_text(s);
    }
    s->context.position = end;
}

static void parse_attribute_list(Sema *s, Attributes *attributes, TokenKind opener, TokenKind closer)
{
    expect(s, opener);
    expect(s, opener);
    if (consume(s, TOKEN_KW_USING))
        s->context.position += 2;
    while (!at(s, closer))
        if (!consume(s, TOKEN_COMMA))
            parse_named_attribute(s, attributes);
    expect(s, closer);
    expect(s, closer);
}

void parse_attributes(Sema *s, Attributes *attributes)
{
    while (at_attribute(s)) {
        if (at(s, TOKEN_LBRACKET)) {
            parse_attribute_list(s, attributes, TOKEN_LBRACKET, TOKEN_RBRACKET);
            continue;
        }
        switch (advance(s)->kind) {
        case TOKEN_KW_ATTRIBUTE: parse_attribute_list(s, attributes, TOKEN_LPAREN, TOKEN_RPAREN); break;
        case TOKEN_KW_ALIGNAS:
        case TOKEN_KW_ALIGN: parse_alignment(s, attributes); break;
        case TOKEN_KW_GLOBAL:
            attributes->targets |= TARGET_KERNEL;
            *map_slot(s->arena, &s->parser->read_kernels, s->context.position - 1) = s;
            break;
        case TOKEN_KW_DEVICE: attributes->targets |= TARGET_DEVICE; break;
        case TOKEN_KW_HOST: attributes->targets |= TARGET_HOST; break;
        case TOKEN_KW_SHARED: attributes->storage = STORAGE_SHARED; break;
        case TOKEN_KW_CONSTANT: attributes->storage = STORAGE_CONSTANT; break;
        case TOKEN_KW_MANAGED: attributes->storage = STORAGE_MANAGED; break;
        case TOKEN_KW_FORCEINLINE: attributes->is_force_inline = true; break;
        case TOKEN_KW_NOINLINE: attributes->is_noinline = true; break;
        case TOKEN_KW_LAUNCH_BOUNDS:
            attributes->launch_bounds = defer_here(s);
            if (!at(s, TOKEN_LPAREN))
                fail_expected(s, "'('");
            skip(s);
            break;
        default: break;
        }
    }
}
