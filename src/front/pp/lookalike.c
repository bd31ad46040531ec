/* lookalike.c - characters that slides, web pages and input methods put in place of ASCII ones. */
#include "base/unicode.h"
#include "front/pp/state.h"

static const struct {
    uint32_t first, last;
    const char *name, *remedy;
} lookalikes[] = {
    {0x00a0, 0x00a0, "no-break space", "type a plain space"},
    {0x00ad, 0x00ad, "soft hyphen", "delete it"},
    {0x00d7, 0x00d7, "multiplication sign", "type *"},
    {0x037e, 0x037e, "Greek question mark", "type ;"},
    {0x2000, 0x200a, "typographic space", "type a plain space"},
    {0x200b, 0x200b, "zero-width space", "delete it"},
    {0x200e, 0x200f, "direction mark", "delete it"},
    {0x2010, 0x2015, "dash", "type -"},
    {0x2018, 0x201b, "curly quote", "type '"},
    {0x201c, 0x201f, "curly quote", "type \""},
    {0x2026, 0x2026, "ellipsis", "type ..."},
    {0x2028, 0x2029, "line separator", "start a new line"},
    {0x202a, 0x202e, "direction mark", "delete it"},
    {0x202f, 0x202f, "narrow no-break space", "type a plain space"},
    {0x2060, 0x2060, "word joiner", "delete it"},
    {0x2212, 0x2212, "minus sign", "type -"},
    {0x2217, 0x2217, "asterisk operator", "type *"},
    {0x3000, 0x3000, "ideographic space", "type a plain space"},
    {0xfeff, 0xfeff, "byte-order mark", "delete it"},
    {0xff01, 0xff0f, "full-width punctuation", "type its ASCII form"},
    {0xff1a, 0xff20, "full-width punctuation", "type its ASCII form"},
    {0xff3b, 0xff3e, "full-width punctuation", "type its ASCII form"},
    {0xff5b, 0xff5e, "full-width punctuation", "type its ASCII form"},
};

/* Windows-1252 is Latin-1 with more punctuation. */
static uint32_t from_windows_1252(uint32_t byte)
{
    static const uint16_t punctuation[] = {0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014};
    return byte - 0x91 < COUNT_OF(punctuation) ? punctuation[byte - 0x91] : byte;
}

bool pp_reject_lookalike(Preprocessor *pp, const Token *token)
{
    unsigned char first = (unsigned char)token->name->text[0];
    if (token->kind == TOKEN_STRAY && (first < ' ' || first == 0x7f)) {
        diag_error(pp->diags, token->loc, "%s (U+%04X) in the program; delete it",
                   first == '\033' ? "the start of a terminal's colour code" : "control character", first);
        return true;
    }
    if (token->kind != TOKEN_IDENTIFIER && token->kind != TOKEN_NUMBER)
        return false;
    for (const char *c = token->name->text; *c;) {
        if (!(*c & 0x80)) {
            c++;
            continue;
        }
        bool is_in_place = !sources_expansion(pp->diags->sources, token->loc);
        SourceLoc loc = token->loc + (is_in_place ? (SourceLoc)(c - token->name->text) : 0);
        uint32_t point = from_windows_1252(utf8_read(&c));
        for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
            if (point >= lookalikes[i].first && point <= lookalikes[i].last) {
                diag_error(pp->diags, loc, "%s (U+%04X) in the program; %s", lookalikes[i].name, point,
                           lookalikes[i].remedy);
                return true;
            }
        }
    }
    return false;
}
