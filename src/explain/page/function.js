// One function's stages, rebuilt from the differences of history.h, and the life of each of its values.

const VALUE = /%\d+/g;
const REGISTER = /(%?\b[sv])(?:(\d+)\b|\[(\d+):(\d+)\])|\b(?:vcc|exec)(?:_lo|_hi)?\b|\bttmp\d+/g;

function wordsOf([text, bank, single, first = single, last = single]) {
    return bank ? Array.from({length: last - first + 1}, (_, i) => bank + (Number(first) + i)) : [text];
}

// A real register stands for the virtual one that was there before allocation. Later passes may drop operands or swap
// them, but results still come first.
function inheritNames(row, operands, earlier) {
    if (row.language === 'machine' && operands.length === earlier.length)
        return operands.forEach((operand, i) => operand.names = operand.text[0] === '%' ? operand.words : earlier[i].names);
    const unclaimed = earlier.flatMap(({words, names}) => words.map((word, i) => ({word, name: names[i] ?? word})));
    for (const operand of operands) {
        operand.names = operand.words.map((word) => {
            const index = unclaimed.findIndex((candidate) => candidate.word === word);
            return index < 0 ? word : unclaimed.splice(index, 1)[0].name;
        });
    }
}

// Each is {start, end, text, words, names}: a value or a run of registers, with the name that each word goes by.
function operandsOf(row) {
    if (row.operands)
        return row.operands;
    const isSymbol = row.language === 'assembly' && row.isLabel;
    row.operands = [...(isSymbol ? '' : row.text).matchAll(row.language === 'ir' ? VALUE : REGISTER)].map((match) => {
        const words = wordsOf(row.language === 'ir' ? [match[0]] : match);
        return {start: match.index, end: match.index + match[0].length, text: match[0], words, names: words};
    });
    if (row.language !== 'ir' && row.before)
        inheritNames(row, row.operands, operandsOf(row.before));
    return row.operands;
}

class CompiledFunction {
    constructor(about) {
        const data = readJson(about.id);
        Object.assign(this, about, {about, place: places[about.place]});
        this.latest = new Map();  // by key: the row's last version
        this.values = new Map();  // by name
        this.origins = new Map(); // by the key of a machine instruction: the IR row that it was made for
        this.owners = new Map();  // by virtual register: the first value that it holds
        this.allocations = {};    // by bank
        this.stages = [];
        this.stagesWithHeirs = []; // those in which some value ends or splits
        for (const stage of data.stages)
            this.addStage(stage);
        this.code = data.encodings.length ? this.stages[this.stages.length - 1].rows : [];
        this.encodings = new Map(data.encodings.map(([key, offset, words, shape, meanings]) =>
            [key, {offset, words, shape: unit.shapes[shape], meanings}]));
        this.lastIr = this.stages.findLast((stage) => stage.language === 'ir');
        this.lastIrKeys = new Set(this.lastIr.rows.map((row) => row.key));
        this.selection = this.stages[this.lastIr.index + 1];
        this.emittedValues = new Set(this.code.map((row) => this.origins.get(row.key)?.value));
        this.knowsDivergence = this.stages.some((stage) => stage.pass.name === 'divergence');
    }

    addStage(data) {
        const previous = this.stages[this.stages.length - 1];
        const stage = {pass: passes[data.pass], ran: Boolean(data.runs), previous, rows: previous?.rows ?? []};
        stage.language = stage.ran ? stage.pass.language : previous.language;
        const runs = this.stages.filter(({pass}) => pass.name === stage.pass.name).length;
        stage.id = stage.pass.name + (runs ? `.${runs + 1}` : '');
        stage.index = this.stages.push(stage) - 1;
        if (stage.ran && (data.rows.length || data.runs.length > 2 || data.runs[1] !== stage.rows.length))
            stage.rows = this.rebuildRows(stage, data);
        for (const [name, heir] of data.replaced ?? [])
            this.replace(this.values.get(name), heir, stage);
        for (const [name, heir, readerKey] of data.forks ?? [])
            this.fork(this.values.get(name), heir, readerKey, stage);
        if (data.origins)
            this.addSelection(data);
        if (data.ranges)
            this.allocations[data.bank] = new Allocation(stage, data);
        this.compare(stage, Boolean(data.origins));
        if (stage.language === 'ir' && (stage.counts.removed || data.forks?.length))
            this.stagesWithHeirs.push(stage);
    }

    rebuildRows(stage, data) {
        const rows = [];
        for (let run = 0, fresh = 0; run < data.runs.length; run += 2)
            for (let i = 0, from = data.runs[run]; i < data.runs[run + 1]; i++)
                rows.push(from < 0 ? this.newRow(stage, data.rows[fresh++]) : stage.previous.rows[from + i]);
        return rows;
    }

    newRow(stage, [key, place, text]) {
        const before = this.latest.get(key), language = stage.language;
        const row = {key, text, language, before, place: places[place], madeIn: before?.madeIn ?? stage};
        row.isLabel = language === 'assembly' ? text.endsWith(':') : /^b\d+:/.test(text);
        row.isSignature = language === 'ir' && /^(kernel|func) /.test(text);
        this.latest.set(key, row);
        if (row.isSignature)
            for (const [, name, rest] of text.matchAll(/(%\d+)([^,)]*)/g))
                this.define(name, row, rest.endsWith(' divergent'));
        else if (language === 'ir' && text[0] === '%')
            row.value = this.define(text.slice(0, text.indexOf(' ')), row, text.endsWith(' divergent'));
        return row;
    }

    define(name, row, isDivergent) {
        if (!this.values.has(name))
            this.values.set(name, {name, forebears: [], forks: new Map(), registers: []});
        return Object.assign(this.values.get(name), {row, isDivergent});
    }

    // The heir is another value, or a constant.
    replace(value, heir, stage) {
        Object.assign(value, {heirText: heir, endsIn: stage});
        this.values.get(heir)?.forebears.push(value);
    }

    // See forks.h. A detour is what one reader gets in place of the value.
    fork(value, heir, readerKey, stage) {
        if (value.row.madeIn === stage)
            return;
        if (!value.forks.has(stage))
            value.forks.set(stage, {copies: [], detours: new Map()});
        if (readerKey)
            value.forks.get(stage).detours.set(readerKey, heir);
        else
            value.forks.get(stage).copies.push(heir);
        this.values.get(heir)?.forebears.push(value);
    }

    lineageOf(value) {
        return value.lineage ??= new Lineage(this, value);
    }

    isHeld(value) {
        return value.registers.some((name) => this.rangeOf(name));
    }

    // Of a value in the last IR: whether selection leaves it a register or an instruction, or never comes to it.
    lasts(value) {
        return !this.selection || this.isHeld(value) || this.emittedValues.has(value);
    }

    addSelection({origins, holders}) {
        for (const [origin, ...made] of origins)
            for (const key of made)
                this.origins.set(key, this.latest.get(origin));
        for (const [name, ...registers] of holders) {
            const value = this.values.get(name);
            value.registers = registers;
            for (const register of registers)
                if (!this.owners.has(register))
                    this.owners.set(register, value);
        }
    }

    // Undefined for a virtual register that did not live to be allocated.
    rangeOf(name) {
        return this.allocations[name[1]]?.ranges.get(name);
    }

    compare(stage, isSelection) {
        const isSame = stage.rows === stage.previous?.rows;
        if (isSelection)
            stage.entries = withOrigins(stage.rows, this.origins);
        else if (stage.previous && !isSame)
            stage.entries = compareRows(stage.previous.rows, stage.rows);
        stage.counts = countMarks(stage.entries ?? []);
        stage.isIdle = stage.language === stage.previous?.language && !Object.values(stage.counts).some(Boolean);
        for (const {row, mark} of stage.entries ?? [])
            if (mark === 'removed' && row.value)
                row.value.endsIn = stage;
    }

    // 'uniform', 'divergent', or '' for a value that was gone before that was worked out.
    colourOf(name) {
        const value = this.values.get(name);
        if (!value)
            return /^%?v[\d[]/.test(name) ? 'divergent' : 'uniform';
        if (!this.knowsDivergence)
            return '';
        const {survivors, lost} = value.endsIn ? this.lineageOf(value) : {survivors: [value], lost: []};
        if (survivors.some((survivor) => survivor.isDivergent))
            return 'divergent';
        return lost.length ? '' : 'uniform';
    }
}
