// What becomes of a value of the IR. It may give way to another, split where its code is copied, or be folded into the
// instructions that read it:
//
//     %9 = load gap    -mem2reg->    %30 = phi    -unroll->    4, 2, %30    -cfg->    4, 2, 1

const readerIndexes = new WeakMap();

function readersAmong(rows, value) {
    if (!readerIndexes.has(rows)) {
        const index = new Map();
        for (const row of rows.filter((one) => !one.isSignature))
            for (const {text} of operandsOf(row).slice(row.value ? 1 : 0))
                (index.get(text) ?? index.set(text, []).get(text)).push(row);
        readerIndexes.set(rows, index);
    }
    return (readerIndexes.get(rows).get(value.name) ?? []).filter((row) => row.value !== value);
}

// The instructions that read it when any last did, and the stage after that.
function lastReadersOf(fn, value) {
    for (let stage = value.endsIn?.previous ?? fn.lastIr; ; stage = stage.previous) {
        const readers = readersAmong(stage.rows, value);
        if (readers.length || stage === value.row.madeIn)
            return {readers, next: fn.stages[stage.index + 1]};
    }
}

// The values that the next version of an instruction reads, and this one does not.
function newOperandsOf(fn, row) {
    let next = fn.latest.get(row.key);
    while (next && next.before !== row)
        next = next.before;
    const old = new Set(operandsOf(row).map(({text}) => text));
    return next ? operandsOf(next).filter(({text}) => !old.has(text)).map(({text}) => fn.values.get(text)) : [];
}

class Lineage {
    // From the pass of the stage `from` on. If `reader` is given, only as that instruction sees the value.
    constructor(fn, value, from = value.row.madeIn, reader) {
        this.fn = fn;
        this.steps = [];      // of {stage, before, after}, where both are lists of names of values, and constants
        this.members = new Set([value]);
        this.lost = [];       // the members that were removed with no heir
        this.ends = [value.name];
        this.watchReaders(reader ? [reader] : []);
        const first = Math.min(from.index, value.endsIn?.index ?? Infinity);
        fn.stagesWithHeirs.filter(({index}) => index >= first).forEach((stage) => this.pass(stage));
        this.survivors = this.ends.map((name) => fn.values.get(name)).filter(Boolean);
        this.constants = this.ends.filter((name) => !fn.values.has(name));
    }

    // Readers are known by their places in the source, which outlast copying and inlining.
    watchReaders(rows) {
        this.readerSpots = new Set(rows.flatMap((row) => row.place.spots[0]?.id ?? []));
    }

    pass(stage) {
        const before = this.ends, after = [...new Set(before.flatMap((name) => this.successorsOf(name, stage)))];
        if (after.length === before.length && after.every((name, i) => name === before[i]))
            return;
        this.steps.push({stage, before, after});
        this.ends = after;
        for (const name of after.filter((one) => this.fn.values.has(one)))
            this.members.add(this.fn.values.get(name));
    }

    successorsOf(name, stage) {
        const value = this.fn.values.get(name), fork = value?.forks.get(stage), ends = value?.endsIn === stage;
        if (!fork && !ends)
            return name;
        const readers = readersAmong(stage.previous.rows, value), own = ends ? value.heirText ?? [] : name;
        // A variable's phi has more values than one load of that variable sees.
        if (!fork && !this.steps.length && !this.readerSpots.size)
            this.watchReaders(readers);
        if (ends && !value.heirText && !fork)
            this.lost.push(value);
        if (!fork)
            return own;
        const watched = readers.filter((row) => row.place.spots.some(({id}) => this.readerSpots.has(id)));
        if (!watched.length)
            return fork.copies.concat(own, [...fork.detours.values()]);
        const detours = watched.flatMap((row) => fork.detours.get(row.key) ?? []);
        return detours.length === watched.length ? detours : fork.copies.concat(own, detours);
    }

    // The members that leave no trace in the code, although nothing replaced them.
    get folded() {
        return [...this.lost, ...this.survivors.filter((value) => !this.fn.lasts(value))];
    }

    // What took over their work: {values, rows that have no value, constants}. All are empty if it was not needed.
    findTakers() {
        const {fn} = this, values = new Set(), rows = new Set(), constants = new Set(), pending = new Set(this.folded);
        const follow = (value, from) => {
            const lineage = new Lineage(fn, value, from);
            lineage.survivors.filter((one) => fn.lasts(one)).forEach((one) => values.add(one));
            lineage.constants.forEach((one) => constants.add(one));
            lineage.folded.forEach((one) => pending.add(one));
        };
        for (const value of pending) {
            const {readers, next} = lastReadersOf(fn, value);
            for (const reader of readers) {
                const substitutes = value.endsIn ? newOperandsOf(fn, reader) : [];
                if (substitutes.length)
                    substitutes.forEach((substitute) => follow(substitute, next));
                else if (reader.value)
                    follow(reader.value, next);
                else if (fn.lastIrKeys.has(reader.key))
                    rows.add(fn.latest.get(reader.key));
            }
        }
        return {values: [...values], rows: [...rows], constants: [...constants]};
    }

    // The values that are gone, and that ended as some of this one does.
    findForebears() {
        const ends = new Set([...this.survivors, ...this.lost]), seen = new Set(ends);
        for (const value of seen)
            value.forebears.filter((forebear) => forebear.endsIn).forEach((forebear) => seen.add(forebear));
        return [...seen].filter((value) => [...this.fn.lineageOf(value).members].some((member) => ends.has(member)));
    }
}
