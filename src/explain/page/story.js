// The words above the panels, which say what became of the choice.

const LONGEST_LIST = 10;

const quoted = (text) => html('code', {}, legibleNodes(text));
const named = (name) => html('code', {class: page.fn.colourOf(name)}, name);
const fromPlace = (place) => place.file ? ` for ${describePlace(place)}` : '';
const countInstructions = (rows) => rows.filter((row) => !row.isLabel && !row.isSignature && page.choice.hasRow(row)).length;
const link = (state, ...children) => html('button', {click: () => page.goFromStory(state)}, children);
const passLink = (stage) => link({stage}, stage.pass.name);

function listed(items, draw = named) {
    const rest = items.length - LONGEST_LIST;
    return [items.slice(0, LONGEST_LIST).map((item, i) => [i ? ', ' : '', draw(item)]), rest > 0 && ` and ${rest} more`];
}

// A constant, or a value that can be followed from the end of that stage.
function heirLink(name, stage) {
    const value = page.fn.values.get(name), from = page.fn.stages[stage.index + 1] ?? stage;
    return value ? link({stage, subject: {value, from}}, named(name)) : quoted(name);
}

function tellOfLine(line) {
    const {file, number} = sourceLines[line], {stages, code, lastIr} = page.fn;
    const [lowered, optimised, final] = [stages[0].rows, lastIr.rows, code].map(countInstructions);
    const opening = html('b', {}, describeLine(file, number).replace(/^line/, 'Line'));
    if (!stages.some(affectsChoice) && !lowered)
        return [opening, ` gives no code in ${legible(page.fn.label)}.`];
    return [opening, ` is ${counted(lowered, 'IR instruction')} after `, passLink(stages[0]), `, ${optimised.toLocaleString('en')} after `,
        passLink(lastIr), code.length ? `, and ${counted(final, 'machine instruction')} in the end.` : '.',
        ' Dots mark the passes that changed them.'];
}

function tellOfRegisters(registers, pronoun = 'it') {
    const ranges = registers.map((name) => page.fn.rangeOf(name)).filter(Boolean);
    if (!ranges.length)
        return 'It is gone before registers are allocated. ';
    return Object.values(page.fn.allocations).map(({stage, ranges: all}) => {
        const own = ranges.filter(({name}) => all.has(name)), homes = [...new Set(own.flatMap((range) => range.homes))];
        const what = own.length === registers.length ? pronoun : listed(own.map(({name}) => name));
        if (own.some((range) => range.isSpilled))
            return ['Then ', passLink(stage), ' spills ', what, homes.length > 0 && [', by way of ', listed(homes)], '. '];
        const moves = own.some((range) => range.homes.length > 1);
        return own.length > 0 && ['Then ', passLink(stage), ' puts ', what, ' in ', listed(homes), moves ? ' in turn. ' : '. '];
    });
}

function tellOfStep({stage, after}) {
    const heirs = listed(after, (name) => heirLink(name, stage));
    if (after.length > 1)
        return ['In ', passLink(stage), ' it splits into ', heirs, '. '];
    return ['In ', passLink(stage), page.fn.values.has(after[0]) ? ' it gives way to ' : ' it becomes ', heirs, '. '];
}

// Each step while it is one value, and then only how its parts end.
function tellOfSteps({steps, ends}) {
    const split = steps.findIndex(({after}) => after.length > 1), told = split < 0 ? steps : steps.slice(0, split + 1);
    return [told.filter(({after}) => after.length).map(tellOfStep),
        told.length < steps.length && ends.length > 0 && ['That leaves ', listed(ends, (name) => heirLink(name, page.fn.lastIr)), '. ']];
}

function takerLink({name, row}) {
    return [heirLink(name, page.fn.lastIr), ' (', row.isSignature ? 'a parameter' : quoted(row.text.split(' ')[2]), ')'];
}

function tellOfFolding({folded, steps}, {values, rows, constants}) {
    const {fn} = page, stage = folded[0].endsIn ?? fn.selection, isMany = folded.length > 1;
    const takers = [...values.map(takerLink), ...constants.map(quoted),
        ...rows.map((row) => link({stage: fn.lastIr, subject: {row, from: fn.lastIr}}, quoted(row.text)))];
    const who = steps.some(({after}) => after.length > 1) ? listed(folded.map(({name}) => name)) : 'it';
    const opening = [folded.every(({endsIn}) => endsIn === folded[0].endsIn) ? ['In ', passLink(stage)] : 'Later', ' '];
    if (!takers.length)
        return [opening, who, isMany ? ' are' : ' is', ' dropped as needless.'];
    if (/ = alloca /.test(folded[0].row.text) && folded[0].endsIn)
        return [opening, 'the variable leaves memory. What it held ends up in ', listed(takers, (node) => node), '.'];
    return [opening, who, isMany ? ' are' : ' is', ' folded away. The work ends up in ', listed(takers, (node) => node), '.'];
}

function tellOfSelection({survivors, ends}) {
    const {fn} = page, held = survivors.filter((one) => fn.isHeld(one)), isMany = held.length > 1;
    const registers = [...new Set(held.flatMap((one) => one.registers))];
    if (!held.length)
        return survivors.some((one) => fn.emittedValues.has(one)) && ['In ', passLink(fn.selection), ' it gets code, but no register. '];
    const pronoun = isMany ? 'they' : 'it', who = held.length < ends.length ? listed(held.map(({name}) => name)) : pronoun;
    return ['In ', passLink(fn.selection), ' ', who, isMany ? ' get ' : ' gets ', listed(registers), '. ',
        tellOfRegisters(registers, isMany ? 'them' : 'it')];
}

function tellOfValue({value, lineage, takers}) {
    const colour = page.fn.colourOf(value.name), words = [html('b', {}, named(value.name))];
    if (colour)
        words.push(' is ', span(colour, colour), colour === 'uniform' ? ': the same in every lane. It' : ': lanes may disagree. It');
    words.push(value.row.isSignature ? ' is a parameter. ' : [' is made by ', passLink(value.row.madeIn), fromPlace(value.row.place), '. ']);
    return [words, tellOfSteps(lineage), tellOfSelection(lineage), lineage.folded.length > 0 && tellOfFolding(lineage, takers)];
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
    if (!isVirtual(names[0]))
        return [opening, ' is used as it is, not for a virtual register: it is set at entry, fixed by a convention, or added late.'];
    return [opening, values.length ? [': this holds ', listed(values, (name) => heirLink(name, page.fn.lastIr)), '. '] :
        ' is a temporary of the back end. ', tellOfRegisters(names)];
}

function tellOfPressure(live) {
    const {lanes, pressure, peak} = measureAllocation(page.fn.allocations[live[0]]), point = Number(live.slice(1));
    const bars = lanes.flatMap((lane) => lane.bars.find(({start, end}) => start <= point && point <= end) ?? []);
    const names = [...new Set(bars.map(({name}) => page.fn.owners.get(name)?.name ?? name))];
    const draw = (name) => page.fn.values.has(name) ? heirLink(name, page.fn.lastIr) : named(name);
    const what = counted(pressure[point], live[0] === 'v' ? 'vector register' : 'scalar register');
    return [html('b', {}, pressure[point] === peak ? `The peak: ${what}` : what), ' in use', bars.length > 0 && [', for ', listed(names, draw)], '. '];
}

function tellStory(choice) {
    const {line, value, names, row, live} = choice;
    if (value)
        return tellOfValue(choice);
    if (names)
        return tellOfNames(names);
    if (row)
        return [live && tellOfPressure(live), tellOfRow(row)];
    return line ? tellOfLine(line) : span('faint',
        'Click a source line, a value such as %4, a register or an instruction, to follow it through every stage. ',
        'Keys: \u2190 \u2192 change the pass, Tab the panel, \u2191 \u2193 the row. ',
        'Enter chooses the row and 1 to 9 its operands, / searches, and Esc lets go.');
}
