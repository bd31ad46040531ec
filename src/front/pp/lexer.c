#include "front/pp/lexer.h"

enum { LONGEST_RAW_DELIMITER = 16 };

typedef struct {
    TokenKind kind;
    const char *end;
} Scan;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Letters, digits, `_`, `$` and every byte of a UTF-8 sequence. */
static bool is_word_character(char c)
{
    static const uint64_t members[4] = {0x03ff001000000000, 0x07fffffe87fffffe, UINT64_MAX, UINT64_MAX};
    return members[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

bool token_is_word(const Token *token)
{
    if (token->kind <= TOKEN_PRAGMA_END)
        return token->kind == TOKEN_IDENTIFIER;
    return is_word_character(token->name->text[0]);
}

/* Like gcc, allows blanks between the backslash and the end of the line. */
static const char *skip_splices(const char *c)
{
    while (*c == '\\') {
        const char *end = c + 1;
        while (*end == ' ' || *end == '\t')
            end++;
        if (*end != '\n')
            break;
        c = end + 1;
    }
    return c;
}

static const char *skip_word(const char *c)
{
    while (is_word_character(*c))
        c++;
    return c;
}

static const char *skip_number(const char *c)
{
    for (c++;; c++) {
        bool is_exponent_sign = (*c == '+' || *c == '-') && ((c[-1] | 0x20) == 'e' || (c[-1] | 0x20) == 'p');
        if (*c == '\'' && is_word_character(c[1]))
            c++;
        else if (!is_word_character(*c) && *c != '.' && !is_exponent_sign)
            return c;
    }
}

/* Only a suffix that starts with `_` belongs to the literal, so that "%"PRId64 stays two tokens. */
static const char *skip_user_suffix(const char *c)
{
    return *c == '_' && c[1] != '_' ? skip_word(c) : c;
}

static Scan scan_quoted(const char *quote)
{
    const char *c = skip_splices(quote + 1);
    for (; *c != *quote; c = skip_splices(c + 1)) {
        if (*c == '\\')
            c = skip_splices(c + 1);
        if (!*c || *c == '\n')
            return (Scan){TOKEN_STRAY, c};
    }
    return (Scan){*quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER, skip_user_suffix(c + 1)};
}

static Scan scan_raw_string(const char *quote)
{
    const char *delimiter = quote + 1;
    size_t length = strcspn(delimiter, "()\\ \t\n");
    if (delimiter[length] != '(' || length > LONGEST_RAW_DELIMITER)
        return (Scan){TOKEN_STRAY, delimiter + length};
    for (const char *c = delimiter + length; (c = strchr(c, ')')); c++)
        if (!strncmp(c + 1, delimiter, length) && c[length + 1] == '"')
            return (Scan){TOKEN_STRING, skip_user_suffix(c + length + 2)};
    return (Scan){TOKEN_STRAY, delimiter + strlen(delimiter)};
}

static Scan scan_word(const char *start)
{
    const char *end = skip_word(start);
    if (*end == '"' || *end == '\'') {
        const char *c = start[0] == 'u' && start[1] == '8' ? start + 2 : start + (strchr("uUL", *start) != NULL);
        if (c == end)
            return scan_quoted(end);
        if (*c == 'R' && c + 1 == end && *end == '"')
            return scan_raw_string(end);
    }
    return (Scan){TOKEN_IDENTIFIER, end};
}

/* An operator that `=` may follow or, unless `doubled` is TOKEN_END, its own character. */
static Scan scan_operator(const char *c, TokenKind alone, TokenKind with_equals, TokenKind doubled)
{
    if (c[1] == '=')
        return (Scan){with_equals, c + 2};
    return doubled && c[1] == c[0] ? (Scan){doubled, c + 2} : (Scan){alone, c + 1};
}

static Scan scan_less(const char *c)
{
    if (c[1] == '<')
        return scan_operator(c + 1, TOKEN_SHL, TOKEN_SHL_ASSIGN, TOKEN_END);
    if (c[1] == '%')
        return (Scan){TOKEN_LBRACE, c + 2};
    if (c[1] == ':' && (c[2] != ':' || c[3] == ':' || c[3] == '>'))
        return (Scan){TOKEN_LBRACKET, c + 2};
    return scan_operator(c, TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_END);
}

static Scan scan_percent(const char *c)
{
    if (c[1] == '>')
        return (Scan){TOKEN_RBRACE, c + 2};
    if (c[1] == ':')
        return c[2] == '%' && c[3] == ':' ? (Scan){TOKEN_HASH_HASH, c + 4} : (Scan){TOKEN_HASH, c + 2};
    return scan_operator(c, TOKEN_PERCENT, TOKEN_PERCENT_ASSIGN, TOKEN_END);
}

static Scan scan_dot(const char *c)
{
    if (is_digit(c[1]))
        return (Scan){TOKEN_NUMBER, skip_number(c)};
    if (c[1] == '.' && c[2] == '.')
        return (Scan){TOKEN_ELLIPSIS, c + 3};
    return c[1] == '*' ? (Scan){TOKEN_DOT_STAR, c + 2} : (Scan){TOKEN_DOT, c + 1};
}

static Scan scan(const char *c)
{
    if (is_word_character(*c))
        return is_digit(*c) ? (Scan){TOKEN_NUMBER, skip_number(c)} : scan_word(c);
    switch (*c) {
    case '(': return (Scan){TOKEN_LPAREN, c + 1};
    case ')': return (Scan){TOKEN_RPAREN, c + 1};
    case '[': return (Scan){TOKEN_LBRACKET, c + 1};
    case ']': return (Scan){TOKEN_RBRACKET, c + 1};
    case '{': return (Scan){TOKEN_LBRACE, c + 1};
    case '}': return (Scan){TOKEN_RBRACE, c + 1};
    case ';': return (Scan){TOKEN_SEMICOLON, c + 1};
    case ',': return (Scan){TOKEN_COMMA, c + 1};
    case '?': return (Scan){TOKEN_QUESTION, c + 1};
    case '~': return (Scan){TOKEN_TILDE, c + 1};
    case '"':
    case '\'': return scan_quoted(c);
    case '.': return scan_dot(c);
    case '<': return scan_less(c);
    case '%': return scan_percent(c);
    case '#': return c[1] == '#' ? (Scan){TOKEN_HASH_HASH, c + 2} : (Scan){TOKEN_HASH, c + 1};
    case '+': return scan_operator(c, TOKEN_PLUS, TOKEN_PLUS_ASSIGN, TOKEN_PLUS_PLUS);
    case '*': return scan_operator(c, TOKEN_STAR, TOKEN_STAR_ASSIGN, TOKEN_END);
    case '/': return scan_operator(c, TOKEN_SLASH, TOKEN_SLASH_ASSIGN, TOKEN_END);
    case '^': return scan_operator(c, TOKEN_CARET, TOKEN_CARET_ASSIGN, TOKEN_END);
    case '&': return scan_operator(c, TOKEN_AMP, TOKEN_AMP_ASSIGN, TOKEN_AMP_AMP);
    case '|': return scan_operator(c, TOKEN_PIPE, TOKEN_PIPE_ASSIGN, TOKEN_PIPE_PIPE);
    case '!': return scan_operator(c, TOKEN_BANG, TOKEN_BANG_EQUAL, TOKEN_END);
    case '=': return scan_operator(c, TOKEN_ASSIGN, TOKEN_EQUAL_EQUAL, TOKEN_END);
    case '-':
        if (c[1] == '>')
            return c[2] == '*' ? (Scan){TOKEN_ARROW_STAR, c + 3} : (Scan){TOKEN_ARROW, c + 2};
        return scan_operator(c, TOKEN_MINUS, TOKEN_MINUS_ASSIGN, TOKEN_MINUS_MINUS);
    case '>':
        if (c[1] == '>')
            return scan_operator(c + 1, TOKEN_SHR, TOKEN_SHR_ASSIGN, TOKEN_END);
        return scan_operator(c, TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_END);
    case ':':
        if (c[1] == '>')
            return (Scan){TOKEN_RBRACKET, c + 2};
        return c[1] == ':' ? (Scan){TOKEN_SCOPE, c + 2} : (Scan){TOKEN_COLON, c + 1};
    default: return (Scan){TOKEN_STRAY, c + 1};
    }
}

static SourceLoc location(const Lexer *lexer, const char *c)
{
    return lexer->file->start + (SourceLoc)(c - lexer->file->text);
}

static const char *file_end(const Lexer *lexer)
{
    return lexer->file->text + lexer->file->size;
}

static const char *skip_line_comment(const char *c)
{
    while (*(c += strcspn(c, "\\\n")) == '\\')
        c = MAX(skip_splices(c), c + 1);
    return c;
}

static const char *skip_block_comment(const Lexer *lexer, const char *start, Diags *diags)
{
    const char *body = skip_splices(start + 1) + 1;
    for (const char *c = body; (c = memchr(c, '*', (size_t)(file_end(lexer) - c))); c++)
        if (*skip_splices(c + 1) == '/')
            return skip_splices(c + 1) + 1;
    if (diags)
        diag_error(diags, location(lexer, start), "this comment is never closed");
    return file_end(lexer);
}

/* Returns the flags of the token that follows. `diags` may be NULL. */
static uint16_t skip_space(Lexer *lexer, Diags *diags)
{
    uint16_t flags = lexer->at_line_start ? TOKEN_STARTS_LINE | TOKEN_AFTER_SPACE : 0;
    for (const char *c = lexer->next;;) {
        if (*c == ' ' || *c == '\t' || *c == '\f' || *c == '\v' || (!*c && c < file_end(lexer))) {
            c++;
        } else if (*c == '\n' && !lexer->in_directive) {
            flags |= TOKEN_STARTS_LINE;
            c++;
        } else if (*c == '/' && *skip_splices(c + 1) == '/') {
            c = skip_line_comment(c);
        } else if (*c == '/' && *skip_splices(c + 1) == '*') {
            c = skip_block_comment(lexer, c, diags);
        } else if (*c == '\\' && skip_splices(c) != c) {
            c = skip_splices(c);
            continue;
        } else {
            lexer->next = c;
            lexer->at_line_start = false;
            return flags;
        }
        flags |= TOKEN_AFTER_SPACE;
    }
}

static Token make_token(const Vocabulary *vocabulary, TokenKind kind, const char *text, size_t length)
{
    Name *name = vocabulary->punctuators[kind];
    if (!name || name->text[0] != text[0])
        name = names_intern(vocabulary->names, text, length);
    return (Token){.name = name, .kind = kind == TOKEN_IDENTIFIER && name->keyword ? name->keyword : (uint16_t)kind};
}

static bool holds_splice(const char *start, Scan token)
{
    if (token.kind == TOKEN_STRING || token.kind == TOKEN_CHARACTER || token.kind == TOKEN_STRAY) {
        const char *quote = skip_word(start);
        return (quote == start || quote[-1] != 'R') && memchr(start, '\n', (size_t)(token.end - start));
    }
    return *token.end == '\\' && !strchr(" \t\n\\", *skip_splices(token.end));
}

/* The rare token that a line splice may cut is scanned again, in a copy without splices. */
static Token read_spliced(Lexer *lexer, const char *least_end)
{
    Buffer copy = {.arena = lexer->vocabulary->names->arena};
    const char *c = lexer->next;
    for (bool quoted = false; *c && *c != '\n' && (c < least_end || quoted || *c != ' '); c = skip_splices(c + 1)) {
        quoted |= *c == '"' || *c == '\'';
        buffer_putc(&copy, *c);
    }
    const char *text = buffer_text(&copy);
    Scan token = scan(text);
    for (c = text; c < token.end; c++)
        lexer->next = skip_splices(lexer->next) + 1;
    return make_token(lexer->vocabulary, token.kind, text, (size_t)(token.end - text));
}

Token lexer_next(Lexer *lexer)
{
    uint16_t flags = skip_space(lexer, lexer->vocabulary->diags);
    const char *start = lexer->next;
    Token token = {lexer->vocabulary->punctuators[TOKEN_END], 0, TOKEN_END, 0};
    if (*start && *start != '\n') {
        Scan scanned = scan(start);
        if (holds_splice(start, scanned)) {
            token = read_spliced(lexer, scanned.end);
        } else {
            token = make_token(lexer->vocabulary, scanned.kind, start, (size_t)(scanned.end - start));
            lexer->next = scanned.end;
        }
    }
    token.loc = location(lexer, start);
    token.flags = flags;
    return token;
}

char lexer_peek(const Lexer *lexer)
{
    Lexer ahead = *lexer;
    skip_space(&ahead, NULL);
    return *ahead.next;
}

const char *lexer_rest_of_line(Lexer *lexer)
{
    Diags *diags = lexer->vocabulary->diags;
    skip_space(lexer, diags);
    const char *start = lexer->next, *end = start;
    for (; *lexer->next && *lexer->next != '\n'; skip_space(lexer, diags))
        lexer->next = end = scan(lexer->next).end;
    return start == end ? "" : arena_text(lexer->vocabulary->names->arena, start, (size_t)(end - start));
}

const char *lexer_header_name(Lexer *lexer)
{
    char opener = lexer_peek(lexer);
    if (opener != '<' && opener != '"')
        return NULL;
    skip_space(lexer, NULL);
    const char *start = lexer->next;
    size_t length = strcspn(start + 1, opener == '<' ? ">\n" : "\"\n") + 2;
    if (!start[length - 1] || start[length - 1] == '\n')
        return NULL;
    lexer->next += length;
    return arena_text(lexer->vocabulary->names->arena, start, length);
}

bool lexer_skip_to_directive(Lexer *lexer)
{
    lexer->in_directive = false;
    for (;;) {
        uint16_t flags = skip_space(lexer, lexer->vocabulary->diags);
        if (!*lexer->next)
            return false;
        Scan token = scan(lexer->next);
        lexer->next = token.end;
        if (token.kind == TOKEN_HASH && flags & TOKEN_STARTS_LINE)
            return lexer->in_directive = true;
    }
}

size_t lexer_measure(const char *text)
{
    bool is_comment = text[0] == '/' && (text[1] == '/' || text[1] == '*');
    return is_comment || !text[0] ? 0 : (size_t)(scan(text).end - text);
}

Token lexer_token_from(const Vocabulary *vocabulary, const char *text)
{
    size_t length = lexer_measure(text);
    if (!length || text[length])
        return (Token){.name = vocabulary->punctuators[TOKEN_END], .kind = TOKEN_END};
    return make_token(vocabulary, scan(text).kind, text, length);
}

Lexer lexer_start(const Vocabulary *vocabulary, const SourceFile *file)
{
    return (Lexer){.vocabulary = vocabulary, .file = file, .next = file->text, .at_line_start = true};
}

void vocabulary_init(Vocabulary *vocabulary, Names *names, Diags *diags)
{
    static const struct {
        const char *spelling;
        TokenKind kind;
    } aliases[] = {
#define PUNCTUATOR(kind, spelling)
#define KEYWORD(kind, spelling)
#define ALIAS(kind, spelling) {(spelling), TOKEN_##kind},
#include "front/pp/tokens.def"
    };
    *vocabulary = (Vocabulary){.names = names, .diags = diags};
    vocabulary->punctuators[TOKEN_END] = names_get(names, token_kind_text(TOKEN_END));
    for (int kind = TOKEN_PRAGMA_UNROLL; kind < TOKEN_FIRST_KEYWORD; kind++)
        vocabulary->punctuators[kind] = names_get(names, token_kind_text(kind));
    for (int kind = TOKEN_FIRST_KEYWORD; kind < TOKEN_KIND_COUNT; kind++)
        if (kind < TOKEN_KW_CHAR8_T || kind > TOKEN_KW_SPACESHIP)
            names_get(names, token_kind_text(kind))->keyword = (uint16_t)kind;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        names_get(names, aliases[i].spelling)->keyword = (uint16_t)aliases[i].kind;
}
