// What the scripts of test_browser.sh share. They run after the page's own, in the same scope.

const report = [];
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent.trim());
const one = (selector) => document.querySelector(selector);
let listenerError;
window.addEventListener('error', (event) => listenerError = event.error);

function assert(condition, detail = '') {
    if (!condition)
        throw new Error(`assertion failed ${detail}`);
}

function assertEqual(got, wanted) {
    assert(JSON.stringify(got) === JSON.stringify(wanted), `\ngot    ${JSON.stringify(got)}\nwanted ${JSON.stringify(wanted)}`);
}

// The caller awaits a test whose body is async.
async function test(name, body) {
    try {
        listenerError = undefined;
        const outcome = body();
        if (outcome instanceof Promise)
            await outcome;
        if (listenerError)
            throw listenerError;
        report.push(`ok ${name}`);
    } catch (error) {
        report.push(`FAIL ${name}`, ...error.stack.split('\n').slice(0, 7).map((line) => `  ${line.slice(0, 400)}`));
    }
}

function forEachFunction(name, body) {
    test(name, () => page.chooser.ordered.forEach((about) => {
        page.showFunction(about);
        body(page.fn);
    }));
}

function finish() {
    document.documentElement.replaceChildren(`\nREPORT\n${report.join('\n')}\nEND\n`);
}

function find(selector, pattern) {
    const node = all(selector).find((candidate) => pattern.test(candidate.textContent));
    assert(node, `nothing in ${selector} matches ${pattern}`);
    return node;
}

// As a user would: on whatever is on top at that point of the window.
function clickAt(clientX, clientY, type = 'click') {
    const target = document.elementFromPoint(clientX, clientY);
    target.dispatchEvent(new MouseEvent(type, {clientX, clientY, bubbles: true}));
}

function click(node) {
    node.scrollIntoView({block: 'nearest', inline: 'nearest'});
    const box = node.getBoundingClientRect(), x = box.left + Math.min(box.width / 2, 12), y = box.top + box.height / 2;
    assert(node.contains(document.elementFromPoint(x, y)), `'${node.textContent}' is covered`);
    clickAt(x, y);
}

function press(key, more = {}) {
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true, ...more}));
}

function type(text) {
    document.activeElement.value = text;
    document.activeElement.dispatchEvent(new Event('input'));
}

const story = () => byId('story').textContent;
const storyOf = (subject) => html('p', {}, tellStory(new Choice(page.fn, subject))).textContent;
const operandIn = (panel, pattern, index) => find(`${panel} .row`, pattern).querySelectorAll('.operand')[index];

function isInSight(node) {
    const box = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(box.left + 5, box.top + box.height / 2));
}

const showPass = (name) => click(find('nav button > span', new RegExp(`^${name}$`)));

function chooseFunction(option) {
    option.selected = true;
    byId('functions').dispatchEvent(new Event('change'));
}

// The lines that --amdgpu prints for a symbol, up to the next blank one.
function listingOf(label) {
    const lines = byId('listing').textContent.split('\n').map((line) => line.trim()), start = lines.indexOf(label);
    return lines.slice(start, lines.indexOf('', start));
}

const joinDuals = (lines) => lines.join('\n').replaceAll('\n::', ' ::').split('\n');
