#include "host/layouts.h"
#include "front/sema/layout.h"
#include "front/sema/mangle.h"

/* A hash of the tokens that a layout may depend on: all but the bodies of functions that no constant can call. */
typedef struct {
    uint64_t hash;
    uint32_t skipped_depth;
    bool has_parameters, may_be_constant; /* of the current declaration */
    TokenKind previous;
} Digest;

static void digest_token(Digest *digest, const Token *token)
{
    TokenKind kind = token->kind, previous = digest->previous;
    digest->previous = kind;
    bool opens_body = kind == TOKEN_LBRACE && digest->has_parameters && !digest->may_be_constant &&
                      (previous == TOKEN_RPAREN || previous == TOKEN_KW_CONST || previous == TOKEN_KW_NOEXCEPT);
    if (digest->skipped_depth || opens_body) {
        digest->skipped_depth += (kind == TOKEN_LBRACE) - (kind == TOKEN_RBRACE);
        digest->has_parameters = false;
        return;
    }
    /* By characters, since `>>` is one token to one half and two to the other. */
    for (uint32_t i = 0; i < token->name->length; i++)
        digest->hash = hash_mix(digest->hash, (unsigned char)token->name->text[i]);
    /* `struct alignas(8) {` has a parenthesis too, and a lambda may be a constant. */
    digest->may_be_constant |= kind == TOKEN_KW_CONSTEXPR || kind == TOKEN_KW_AUTO || kind == TOKEN_KW_STRUCT ||
                               kind == TOKEN_KW_UNION || kind == TOKEN_KW_ENUM ||
                               (kind == TOKEN_KW_CLASS && previous != TOKEN_LESS && previous != TOKEN_COMMA) ||
                               (kind == TOKEN_LPAREN && previous == TOKEN_RBRACKET);
    digest->has_parameters |= kind == TOKEN_LPAREN;
    if (kind == TOKEN_SEMICOLON || kind == TOKEN_LBRACE || kind == TOKEN_RBRACE)
        digest->has_parameters = digest->may_be_constant = false;
}

static const SourceFile *file_of(const Sources *sources, SourceLoc loc)
{
    for (const SourceExpansion *expansion; (expansion = sources_expansion(sources, loc));)
        loc = expansion->use;
    return sources_file(sources, loc);
}

/* The system's headers are taken to be the same for both, unless one of them asks which half it is in. */
static bool halves_may_differ(const LayoutCheck *check)
{
    const HostText *text = &check->half->text;
    Host *host = check->half->host;
    Map system_headers = {0};
    for (uint32_t i = 0; i < text->system_headers.count; i++)
        *map_slot(host->arena, &system_headers, hash_text(0, text->system_headers.items[i])) = host;
    Digest on_host = {0}, on_device = {0};
    for (const Token *token = text->tokens; token->kind != TOKEN_END; token++)
        if (!(token->flags & TOKEN_IN_LIBRARY))
            digest_token(&on_host, token);

    const SourceFile *file = NULL;
    bool is_system = false;
    for (const Token *token = check->device_tokens; token->kind != TOKEN_END; token++) {
        if (token->flags & TOKEN_IN_LIBRARY)
            continue;
        const SourceFile *own =
            file && token->loc - file->start < file->size ? file : file_of(host->diags->sources, token->loc);
        if (own && own != file) {
            is_system = own->is_library || map_get(&system_headers, hash_text(0, own->path));
            if (is_system && !own->is_library && strstr(own->text, "__CUDA_ARCH__"))
                return true;
            file = own;
        }
        if (token->kind == TOKEN_PRAGMA_PACK && !is_system)
            return true;
        if (!is_system)
            digest_token(&on_device, token);
    }
    for (uint32_t i = 0; i < text->pragmas.count; i++)
        if (text->pragmas.items[i].is_own && !strcmp(text->pragmas.items[i].word, "pack"))
            return true;
    return on_host.hash != on_device.hash;
}

static void read_host_text(LayoutCheck *check, uint32_t pack)
{
    Host *host = check->half->host;
    const SourceFile *original = check->half->text.file;
    check->silent = (Diags){.sources = host->diags->sources, .held = ARENA_NEW(host->arena, HeldDiags)};
    Names *names = ARENA_NEW(host->arena, Names);
    names->arena = &check->arena;
    PpOptions options = {.definitions = pack ? arena_printf(host->arena, "#pragma pack(%u)\n", pack) : NULL};
    const SourceFile *file = sources_add(host->diags->sources, original->path, original->text, original->size);
    TokenVec tokens = preprocess(names, &check->silent, &options, file).tokens;
    check->host_unit = parse_declarations(names, &check->silent, tokens, &check->options);
}

void layouts_prepare(LayoutCheck *check)
{
    if (halves_may_differ(check))
        read_host_text(check, 0);
}

static const char *parameter_text(Arena *arena, const Function *kernel, uint32_t index)
{
    return arena_printf(arena, "parameter %u of '%s'", index + 1, decl_text(arena, &kernel->decl));
}

/* Against what the host compiler itself says. */
static void check_sizes(Host *host, const HostInstance *instance, const Function *kernel)
{
    const TypeVec *types = &kernel->type->parameters;
    for (uint32_t i = 0; i < types->count; i++) {
        const Type *type = types->items[i];
        if (layout_size(type) != instance->sizes.items[i] || layout_alignment(type) != instance->alignments.items[i])
            diag_error(host->diags, kernel->decl.loc,
                       "%s, a '%s', has %u bytes in host code, but %llu in device code; it is aligned to %u and to %u",
                       parameter_text(host->arena, kernel, i), type_text(host->arena, type), instance->sizes.items[i],
                       (unsigned long long)layout_size(type), instance->alignments.items[i], layout_alignment(type));
    }
}

static void check_kernel(LayoutCheck *check, Agreement *agreement, const HostInstance *instance, const Function *kernel)
{
    Host *host = check->half->host;
    const TypeVec *types = &kernel->type->parameters;
    if (types->count != instance->sizes.count) {
        diag_error(host->diags, kernel->decl.loc, "'%s' has %u parameters in host code, but %u in device code",
                   decl_text(host->arena, &kernel->decl), instance->sizes.count, types->count);
        return;
    }
    const Function *twin = check->host_unit ? identify_kernel(check->host_unit, &instance->identity) : NULL;
    for (uint32_t i = 0; twin && i < MIN(types->count, twin->type->parameters.count); i++)
        if (!agree_on_type(agreement, types->items[i], twin->type->parameters.items[i], kernel->decl.loc,
                           parameter_text(host->arena, kernel, i)))
            return;
    check_sizes(host, instance, kernel);
}

static void check_variable(LayoutCheck *check, Agreement *agreement, Unit *device, const Variable *variable)
{
    Arena *arena = device->arena;
    const Mangled *name = demangle_name(arena, mangle_variable(device, variable));
    const Variable *twin = name ? identify_variable(check->host_unit, name) : NULL;
    if (twin)
        agree_on_type(agreement, variable->type, twin->type, variable->decl.loc,
                      arena_printf(arena, "variable '%s'", decl_text(arena, &variable->decl)));
}

void layouts_check(LayoutCheck *check, Unit *device, Function *const *kernels)
{
    const HostAssembly *assembly = &check->half->assembly;
    if (assembly->rules.pack || (!check->host_unit && !agree_rules_are_usual(&assembly->rules)))
        read_host_text(check, assembly->rules.pack);
    Agreement agreement = {check->half->host->diags, check->host_unit, .rules = assembly->rules};
    for (uint32_t i = 0; i < assembly->instances.count; i++)
        check_kernel(check, &agreement, &assembly->instances.items[i], kernels[i]);
    for (uint32_t i = 0; check->host_unit && i < device->variables.count; i++)
        check_variable(check, &agreement, device, device->variables.items[i]);
}
