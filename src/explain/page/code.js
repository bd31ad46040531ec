// The views of instructions: the list of passes, the code after one of them, and the final assembly.

const SIGNS = {added: '+', removed: '\u2212', changed: '~', moved: '\u2195', note: ';'};
const WORD = /[^\s,]+/g;

function drawInstruction(row, was) {
    const oldWords = new Set(was?.match(WORD));
    const rewritten = [...(was ? row.text : '').matchAll(WORD)].filter(([word]) => !oldWords.has(word))
        .map((match) => ({start: match.index, end: match.index + match[0].length, attributes: {class: 'rewritten'}}));
    const operands = operandsOf(row).map((operand, number) => ({...operand, attributes: {
        class: classes('operand', page.fn.colourOf(operand.text), page.choice.hasOperand(operand) && 'picked',
            was && !oldWords.has(operand.text) && 'rewritten'),
        title: operand.names[0] === operand.words[0] ? undefined : `was ${operand.names.join(', ')}`,
        'data-number': number,
    }}));
    const isHeading = row.isLabel || row.isSignature;
    return span(classes('text', isHeading && 'heading'), !isHeading && ' ', marked(row.text, [...operands, ...rewritten]));
}

function drawRow(row, className, ...children) {
    return html('div', {
        class: classes('row', className, page.choice.hasRow(row) ? 'strong' : page.choice.isKinOf(row) && 'kin'),
        title: row.place.file && describePlace(row.place),
    }, span('gutter', lineNumberOf(row.place)), children);
}

function subjectIn(stage, row, operand) {
    if (operand === undefined)
        return subjectOfRow(page.fn, row, stage);
    return operandsOf(row)[operand] && subjectOfNames(page.fn, operandsOf(row)[operand].names, stage, row);
}

const stageView = {
    textOf: ({row}) => row.text,
    subjectOf: ({row}, index, operand) => subjectIn(page.stage, row, operand),
    isHit: ({row}) => page.choice.touches(row),
    isKin: ({row}) => page.choice.isKinOf(row),
    draw: ({row, mark, was}) =>
        drawRow(row, mark, span('sign', SIGNS[mark]), drawInstruction(row, was), was && span('was', legibleNodes(was))),
};

const assemblyView = {
    empty: 'This function has no code of its own: every call to it was inlined, or nothing calls it.',
    textOf: (row) => row.text,
    subjectOf: (row, index, operand) => subjectIn(page.fn.stages.at(-1), row, operand),
    isHit: (row) => page.choice.touches(row),
    isKin: (row) => page.choice.isKinOf(row),
    draw(row) {
        const encoding = byId('assembly').classList.contains('enlarged') && page.fn.encodings.get(row.key);
        return drawRow(row, row === page.focus && 'focus', drawInstruction(row), encoding && drawDigits(encoding));
    },
};

function describeChanges(stage) {
    if (!stage.ran)
        return 'It did not run: it is turned off, or it only cleans up and nothing needed that.';
    if (stage.isIdle)
        return stage.pass.name === 'assemble' ? 'It changed no text; its result is the bits.' : 'It changed nothing here.';
    const changes = Object.entries(stage.counts).filter(([, count]) => count).map(([mark, count]) => `${count} ${mark}`);
    const size = stage.rows.filter((row) => !row.isLabel && !row.isSignature).length;
    return counted(size, 'instruction') + (changes.length ? `. Lines: ${changes.join(', ')}.` : '.');
}

// Whether the pass did something to the choice.
function affectsChoice(stage) {
    return (stage.entries ?? []).some(({row, mark}) => mark && page.choice.hasRow(row));
}

// A pass that another one ran is indented under it, or else names it.
function drawPassName({pass, previous}) {
    if (!pass.within)
        return span('', pass.name);
    const isUnderIt = !previous.isIdle && [previous.pass.name, previous.pass.within].includes(pass.within);
    return isUnderIt ? span('inner', pass.name) : span('', `${pass.within} \u203a ${pass.name}`);
}

function drawPass(stage) {
    const counts = Object.entries(stage.counts).filter(([, count]) => count).slice(0, 2)
        .map(([mark, count]) => html('small', {class: mark}, SIGNS[mark] + count));
    return html('button', {
        class: classes(stage === page.stage && 'current', stage.isIdle && 'idle', affectsChoice(stage) && 'touches'),
        title: `${stage.pass.summary}\n${describeChanges(stage)}`,
        tabindex: stage === page.stage ? 0 : -1,
        click: () => page.go({stage}),
    }, drawPassName(stage), stage.isIdle ? html('small', {}, stage.ran ? 'no change' : 'not run') : counts);
}

// Idle passes that follow each other take one line, until it is clicked.
function drawFold(stages) {
    const unfold = () => {
        stages.forEach((stage) => stage.isUnfolded = true);
        drawPasses();
    };
    const title = stages.map((stage) => stage.pass.name).join(', ');
    return html('button', {class: 'fold', tabindex: -1, title, click: unfold}, span('', `\u25b8 ${stages.length} changed nothing`));
}

const passSearch = searchBox('Find', () => drawPasses(), (step) => page.step(step, (stage) => passSearch.finds(stage.pass.name)));

// The arrow keys reach the folded passes too.
function onKeyInPasses(event) {
    if (hasModifier(event) || !/^Arrow(Up|Down)$/.test(event.key))
        return;
    event.preventDefault();
    page.step(event.key === 'ArrowDown' ? 1 : -1, () => true);
}

function revealPass() {
    const nav = document.querySelector('nav'), frame = nav.getBoundingClientRect();
    const box = nav.querySelector('.current').getBoundingClientRect();
    nav.scrollTop += Math.min(box.top - frame.top, 0) + Math.max(box.bottom - frame.bottom, 0);
}

function drawPasses() {
    const nav = document.querySelector('nav'), hasFocus = nav.contains(document.activeElement), nodes = [];
    const stages = page.fn.stages.filter((stage) => stage === page.stage || passSearch.finds(stage.pass.name));
    let folded = [];
    const flush = () => {
        if (folded.length)
            nodes.push(folded.length > 1 ? drawFold(folded) : drawPass(folded[0]));
        folded = [];
    };
    for (const [i, stage] of stages.entries()) {
        if (stage.pass.phaseTitle !== stages[i - 1]?.pass.phaseTitle) {
            flush();
            nodes.push(html('h3', {}, stage.pass.phaseTitle));
        }
        if (stage.isIdle && !stage.isUnfolded && stage !== page.stage && passSearch.isEmpty()) {
            folded.push(stage);
        } else {
            flush();
            nodes.push(drawPass(stage));
        }
    }
    flush();
    setChildren(nav, nodes);
    if (hasFocus)
        nav.querySelector('.current').focus({preventScroll: true});
}
