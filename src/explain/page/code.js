// The views of instructions: the list of passes, the code after one of them, and the final assembly.

const SIGNS = {added: '+', removed: '\u2212', changed: '~', moved: '\u2195', note: ';'};
const WORD = /[^\s,]+/g;

function drawInstruction(row, was) {
    const oldWords = new Set(was?.match(WORD));
    const rewritten = [...(was ? row.text : '').matchAll(WORD)].filter(([word]) => !oldWords.has(word))
        .map((match) => ({start: match.index, end: match.index + match[0].length, attributes: {class: 'rewritten'}}));
    const operands = operandsOf(row).map((operand) => ({...operand, attributes: {
        class: classes('operand', page.fn.colourOf(operand.text), page.choice.hasOperand(operand) && 'picked',
            was && !oldWords.has(operand.text) && 'rewritten'),
        title: operand.names[0] === operand.words[0] ? undefined : `was ${operand.names.join(', ')}`,
        click(event) {
            event.stopPropagation();
            page.choose(subjectOfNames(page.fn, operand.names), row);
        },
    }}));
    const isHeading = row.isLabel || row.isSignature;
    return span(classes('text', isHeading && 'heading'), !isHeading && ' ', marked(row.text, [...operands, ...rewritten]));
}

function drawRow(row, className, ...children) {
    return html('div', {
        class: classes('row', className, page.choice.hasRow(row) ? 'strong' : page.choice.isKinOf(row) && 'kin'),
        title: row.place.file && describePlace(row.place),
        click: () => page.choose(subjectOfRow(page.fn, row), row),
    }, span('gutter', lineNumberOf(row.place)), children);
}

const stageView = {
    isHit: ({row}) => page.choice.touches(row),
    isKin: ({row}) => page.choice.isKinOf(row),
    draw: ({row, mark, was}) =>
        drawRow(row, mark, span('sign', SIGNS[mark]), drawInstruction(row, was), was && span('was', legibleNodes(was))),
};

const assemblyView = {
    empty: 'This function has no code of its own: every call to it was inlined, or nothing calls it.',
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
        click: () => page.showStage(stage),
    }, drawPassName(stage), stage.isIdle ? html('small', {}, stage.ran ? 'no change' : 'not run') : counts);
}

// Idle passes that follow each other take one line, until it is clicked.
function drawFold(stages) {
    const unfold = () => {
        stages.forEach((stage) => stage.isUnfolded = true);
        drawPasses();
    };
    const title = stages.map((stage) => stage.pass.name).join(', ');
    return html('button', {class: 'fold', title, click: unfold}, span('', `\u25b8 ${stages.length} changed nothing`));
}

function drawPasses() {
    const nodes = [];
    let folded = [];
    const flush = () => {
        if (folded.length)
            nodes.push(folded.length > 1 ? drawFold(folded) : drawPass(folded[0]));
        folded = [];
    };
    for (const stage of page.fn.stages) {
        if (stage.pass.phaseTitle !== stage.previous?.pass.phaseTitle) {
            flush();
            nodes.push(html('h3', {}, stage.pass.phaseTitle));
        }
        if (stage.isIdle && !stage.isUnfolded && stage !== page.stage) {
            folded.push(stage);
        } else {
            flush();
            nodes.push(drawPass(stage));
        }
    }
    flush();
    setChildren(document.querySelector('nav'), nodes);
}
