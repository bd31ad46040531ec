// The words above the panels, which say what became of the choice.

const quoted = (text) => html('code', {}, legibleNodes(text));
const named = (name) => html('code', {class: page.fn.colourOf(name)}, name);
const listed = (names) => names.map((name, i) => [i ? ', ' : '', named(name)]);
const passLink = (stage) => html('button', {click: () => page.showStage(stage)}, stage.pass.name);
const fromPlace = (place) => place.file ? ` for ${describePlace(place)}` : '';
const countInstructions = (rows) => rows.filter((row) => !row.isLabel && !row.isSignature && page.choice.hasRow(row)).length;

function tellOfLine(line) {
    const {file, number} = sourceLines[line], {stages, code} = page.fn;
    const lastIr = stages.findLast((stage) => stage.language === 'ir');
    const [lowered, optimised, final] = [stages[0].rows, lastIr.rows, code].map(countInstructions);
    const opening = html('b', {}, describeLine(file, number).replace(/^line/, 'Line'));
    if (!stages.some(affectsChoice) && !lowered)
        return [opening, ` gives no code in ${legible(page.fn.name)}.`];
    return [opening, ` is ${counted(lowered, 'IR instruction')} after `, passLink(stages[0]), `, ${optimised.toLocaleString('en')} after `,
        passLink(lastIr), code.length ? `, and ${counted(final, 'machine instruction')} in the end.` : '.',
        ' Dots mark the passes that changed them.'];
}

function tellOfRegisters(registers) {
    const ranges = registers.map((name) => page.fn.rangeOf(name)).filter(Boolean);
    if (!ranges.length)
        return 'Nothing reads that, since its users took over its work, so it needs no real register.';
    const homes = [...new Set(ranges.flatMap((range) => range.homes))], {stage} = page.fn.allocations[ranges[0].name[1]];
    if (ranges.some((range) => range.isSpilled))
        return ['Then ', passLink(stage), ' spills it', homes.length ? [', and it passes through ', listed(homes)] : '', '.'];
    return ['Then ', passLink(stage), ' puts it in ', listed(homes), ranges.some((range) => range.homes.length > 1) ? ' in turn.' : '.'];
}

function tellOfEnd(value) {
    const selection = page.fn.stages.find((stage) => stage.pass.name === 'select');
    if (value.endsIn)
        return ['In ', passLink(value.endsIn), value.heirText ? [' it becomes ', quoted(value.heirText), '.'] :
            ' it is removed: nothing needs it, or new instructions do its work.'];
    if (!selection)
        return '';
    if (!value.registers.length)
        return ['After ', passLink(selection), ' it needs no register.'];
    return ['In ', passLink(selection), ' it gets ', listed(value.registers), '. ', tellOfRegisters(value.registers)];
}

function tellOfValue(value) {
    const colour = page.fn.colourOf(value.name), words = [html('b', {}, named(value.name))];
    if (colour)
        words.push(' is ', span(colour, colour), colour === 'uniform' ? ': the same in every lane. It' : ': lanes may disagree. It');
    words.push(value.row.isSignature ? ' is a parameter. ' : [' is made by ', passLink(value.row.madeIn), fromPlace(value.row.place), '. ']);
    for (; value.heir; value = value.heir)
        words.push('In ', passLink(value.endsIn), ' it gives way to ', named(value.heir.name), '. ');
    return [words, tellOfEnd(value)];
}

function tellOfRow(row) {
    const origin = page.fn.origins.get(row.key), isLate = row.language !== 'ir' && row.madeIn.pass.name !== 'select';
    return [html('b', {}, quoted(row.text)), ' is made by ', passLink(row.madeIn),
        origin ? [' from ', quoted(origin.text)] : '', fromPlace(row.place), '. ', isLate && span('faint', row.madeIn.pass.summary)];
}

function tellOfNames(names) {
    const values = [...new Set(names.map((name) => page.fn.owners.get(name)?.name).filter(Boolean))];
    const opening = html('b', {}, listed(names));
    if (names[0].startsWith('exec'))
        return [opening, ' has a bit for each lane of the wave. A vector instruction works only in the lanes whose bit is set.'];
    if (names[0][0] !== '%')
        return [opening, ' is used as it is, not for a virtual register: it is set at entry, fixed by a convention, or added late.'];
    return [opening, values.length ? [': this holds ', listed(values), '. '] : ' is a temporary of the back end. ', tellOfRegisters(names)];
}

function tellStory({line, value, names, row}) {
    if (value)
        return tellOfValue(value);
    if (row || names)
        return row ? tellOfRow(row) : tellOfNames(names);
    return line ? tellOfLine(line) : span('faint',
        'Click a line of the source, a value such as %4, a register or an instruction, to follow it through every stage. ',
        'The keys \u2190 and \u2192 step through the passes that changed something, and Esc lets go. ',
        'The number beside a source line counts its machine instructions.');
}
