// The front end's views: the source, its tokens and its tree.

const KEYWORDS = new Set(`auto bool break case char class const constexpr continue default do double else enum extern
    false float for goto if inline int long namespace return short signed sizeof static struct switch template true
    typedef typename union unsigned using void volatile while __constant__ __device__ __forceinline__ __global__
    __host__ __launch_bounds__ __noinline__ __restrict__ __shared__`.split(/\s+/));
const LEXEME = /(\/\/.*|\/\*.*?(?:\*\/|$))|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*)|(^\s*#\s*\w+)|\w+/gs;
// The rest of a longer line is cut off, since nobody could read it and drawing it is slow.
const LONGEST_LINE = 2000;

function lexemesOf(text, startsInComment) {
    const opening = startsInComment ? '/*' : '';
    return [...(opening + text).matchAll(LEXEME)].map((match) => ({
        start: Math.max(match.index - opening.length, 0),
        end: match.index + match[0].length - opening.length,
        colour: match[1] ? 'comment' : match[2] ? 'literal' : match[3] || KEYWORDS.has(match[0]) ? 'keyword' : '',
        staysOpen: match[0].startsWith('/*') && !/..\*\/$/s.test(match[0]),
    }));
}

function findComments() {
    let isOpen = false;
    for (const line of sourceLines) {
        line.startsInComment = isOpen && line.number > 0;
        if (line.text.length > LONGEST_LINE)
            line.text = line.text.slice(0, LONGEST_LINE) + '\u2026';
        isOpen = line.number > 0 && (isOpen || line.text.includes('/*')) &&
                 Boolean(lexemesOf(line.text, isOpen).pop()?.staysOpen);
    }
}

// A column counts bytes, from 1.
function indexOfColumn(text, column) {
    let index = 0;
    for (const character of text) {
        if (column <= 1)
            break;
        const code = character.codePointAt(0);
        column -= code < 0x80 || code >> 8 === 0xdc ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
        index += character.length;
    }
    return index;
}

function drawSourceText({text, startsInComment}, line) {
    const picked = page.choice.spots.filter((spot) => spot.line === line).map(({column}) => {
        const start = indexOfColumn(text, column);
        return {start, end: start + text.slice(start).match(/^(\w+|[-+*/%<>=!&|^]+|.?)/su)[0].length, colour: 'picked'};
    });
    const lexemes = lexemesOf(text, startsInComment).filter((lexeme) => lexeme.colour);
    return marked(text, [...picked, ...lexemes].map((mark) => ({...mark, attributes: {class: mark.colour}})));
}

const sourceView = {
    isHit: (item, line) => page.choice.hasLine(line),
    textOf: (item) => item.text,
    subjectOf: (item, line) => item.number > 0 && {line},
    draw(item, line) {
        if (!item.number)
            return html('div', {class: 'row file'}, legibleNodes(item.text));
        const cost = page.costs.get(line) ?? 0, style = `--share: ${100 * cost / page.highestCost}%`;
        const brief = cost > 999 ? `${Math.round(cost / 1000)}k` : cost && `${cost}`;
        return html('div', {class: classes('row', this.isHit(item, line) && 'strong')},
            span('gutter', String(item.number)),
            html('span', {class: 'cost', style, title: cost ? counted(cost, 'instruction') : undefined}, brief),
            span('text', drawSourceText(item, line)));
    },
};

// A view of items that have a place, and whose text `drawText` makes.
function placedView(empty, drawText) {
    return {
        empty,
        isHit: (item) => page.choice.hasPlace(item.place),
        textOf: (item) => item.text,
        subjectOf: ({place: {spots: [own]}}) => own && {line: own.line},
        draw(item, index) {
            return html('div', {class: classes('row', this.isHit(item) && 'strong')},
                span('gutter', lineNumberOf(item.place)), drawText(item, index));
        },
    };
}

const tokens = unit.tokens.map(([place, kind, text]) => ({place: places[place], kind, text}));
const tokenView = placedView('The input is IR, which has no tokens.', ({kind, text}) => {
    const colour = kind === 'keyword' ? 'keyword' : /number|literal/.test(kind) && 'literal';
    return [span(classes('text', colour), legibleNodes(text.slice(0, LONGEST_LINE))), span('faint', kind)];
});

const treeNodes = unit.tree.map(([place, text]) => ({place: places[place], text}));
const treeView = placedView('There is no tree to show.', ({text}) => {
    const [, indent, kind, detail, type] = text.match(/^( *)(\S*)(.*?)( : .*|)$/s);
    return span(classes('text', !indent && 'heading'), indent.slice(indent.length / 2), span('keyword', kind),
        legibleNodes(detail), span('faint', legibleNodes(type)));
});
// A level is two spaces in the text, and one character of about 7.2 pixels here. Five levels stay in view.
treeView.indentOf = ({text}) => 7.2 * (text.search(/\S/) / 2 - 5);
