// An instruction's words, cut into their fields. Each word shows its highest bit first, as manuals draw them.

// For each word, its fields as {name, purpose, position, bits, digits, meaning, colour}.
function fieldsOf({words, shape, meanings}) {
    const fields = words.map(() => []);
    shape.forEach(([name, position, bits, purpose], i) => {
        const end = 32 - position % 32, digits = words[position >> 5].toString(2).padStart(32, '0').slice(end - bits, end);
        const meaning = name === 'literal' ? `0x${hex(parseInt(digits, 2), 1)}` : meanings[i];
        const isRegister = /^([sv][\d[]|vcc|exec)/.test(meaning);
        const colour = !name ? 'unused' : /^(format|op|opy)$/.test(name) ? 'fixed' : isRegister && page.fn.colourOf(meaning);
        fields[position >> 5].unshift({name, purpose, position, bits, digits, meaning, colour});
    });
    return fields;
}

function describeField({name, purpose, position, bits, digits, meaning}) {
    const where = bits === 1 ? `bit ${position}` : `bits ${position + bits - 1} to ${position}`;
    return `${name ? `${name}, ` : ''}${where} = ${parseInt(digits, 2)}${meaning ? `: ${meaning}` : ''}\n${purpose}`;
}

const hexWords = (encoding) => encoding.words.map((word) => hex(word, 8)).join(' ');

// On one line, for the enlarged listing.
function drawDigits(encoding) {
    return [span('hex', hexWords(encoding)), span('digits', fieldsOf(encoding).map((word) => word.map((field) =>
        html('span', {class: classes(field.colour, field.position % 32 === 0 && 'word-end'), title: describeField(field)},
            field.digits))))];
}

function drawField(field) {
    const title = describeField(field), describe = () => setChildren(document.querySelector('#bits .purpose'), title.replace('\n', '. '));
    return html('div', {class: classes('field', field.colour), style: `flex: ${field.bits} 0 0`, title, tabindex: 0, focus: describe},
        span('faint', field.name), html('code', {}, field.digits), html('b', {}, field.meaning.split(/(?<=_)/).map((part) => [part, html('wbr', {})])));
}

function drawBits() {
    const picture = document.querySelector('#bits .picture'), encoding = page.fn.encodings.get(page.focus?.key);
    if (!encoding)
        return setChildren(picture, notice(page.choice.isEmpty ? 'Choose a line, a value or an instruction to see its bits.' :
                                                                 'No machine instruction comes from what is chosen.'));
    const next = page.fn.code[page.fn.code.indexOf(page.focus) + 1];
    const text = legible(page.focus.text + (next?.text.startsWith('::') ? ` ${next.text}` : ''));
    setChildren(picture,
        html('div', {class: 'title'}, html('code', {title: text}, text)),
        fieldsOf(encoding).map((word) => html('div', {class: 'word'}, word.map(drawField))),
        html('div', {class: 'title'}, span('faint', `at byte ${encoding.offset}`), html('code', {class: 'faint'}, hexWords(encoding))),
        html('div', {class: 'purpose faint'}));
}
