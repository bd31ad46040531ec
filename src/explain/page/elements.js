// Making elements. Text only ever enters the page as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);
const readJson = (id) => JSON.parse(byId(id).textContent);
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function')
            node.addEventListener(name, value);
        else if (value !== undefined)
            node.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity))
        if (child)
            node.append(child);
    return node;
}

// An attribute that is a function listens for the event of its name.
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const span = (className, ...children) => html('span', {class: className}, children);
const classes = (...names) => names.filter(Boolean).join(' ');
const notice = (text) => html('p', {class: 'notice'}, text);

function setChildren(node, ...children) {
    node.replaceChildren();
    fill(node, {}, children);
}

// Controls, characters that reorder text, and bytes that were not UTF-8, which json.c made lone surrogates.
const ODD_CHARACTER = /([\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udcff])/u;

function spell(character) {
    const code = character.charCodeAt(0);
    return code < 0x80 || code > 0xdc00 ? `\\x${hex(code & 0xff, 2)}` : `\\u${hex(code, 4)}`;
}

const hex = (number, digits) => number.toString(16).padStart(digits, '0');
const legible = (text) => text.split(ODD_CHARACTER).map((part, i) => i % 2 ? spell(part) : part).join('');
const legibleNodes = (text) => text.split(ODD_CHARACTER).map((part, i) => i % 2 ? span('odd', spell(part)) : part);

// The text, with each of `marks` in a span. A mark is {start, end, attributes}; one that overlaps an earlier is dropped.
function marked(text, marks) {
    const nodes = [];
    let at = 0;
    for (const {start, end, attributes} of marks.sort((a, b) => a.start - b.start)) {
        if (start < at)
            continue;
        nodes.push(legibleNodes(text.slice(at, start)), html('span', attributes, legibleNodes(text.slice(start, end))));
        at = end;
    }
    return [nodes, legibleNodes(text.slice(at))];
}

const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

// A box to type in, with a count of what it found. Enter calls onNext(1), and Shift+Enter onNext(-1).
function searchBox(label, onInput, onNext) {
    const keydown = (event) => event.key === 'Enter' && onNext(event.shiftKey ? -1 : 1);
    const input = html('input', {type: 'search', placeholder: label, 'aria-label': label, autocomplete: 'off', input: onInput, keydown});
    const count = html('output', {});
    return Object.assign(span('search', count, input), {
        isEmpty: () => !input.value,
        finds: (text) => text.toLowerCase().includes(input.value.toLowerCase()),
        report(index, total) {
            count.textContent = input.value && (index < 0 ? `${total}` : `${index + 1}/${total}`);
        },
    });
}
