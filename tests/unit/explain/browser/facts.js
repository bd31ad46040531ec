// The page's claims about values and registers, against the code. The compile ran with --verify, so the allocation
// checker has proved that each real operand holds the value of the virtual one in its position.

let movedValues = 0;
forEachFunction('each register of the assembly is the home of the virtual one that it stands for', (fn) => {
    for (const {instructions, ranges} of Object.values(fn.allocations)) {
        const points = new Map(instructions.map((row, i) => [row.key, 2 * i]));
        for (const row of fn.code.filter(({key}) => points.has(key))) {
            const point = points.get(row.key), isHere = ({start, end}) => start <= point + 1 && point <= end;
            for (const {words, names} of operandsOf(row))
                for (const [i, name] of names.entries())
                    if (isVirtual(name) && ranges.has(name))
                        assert(ranges.get(name).bars.some((bar) => isHere(bar) && bar.home === words[i]), `${row.text}: ${name}`);
        }
        movedValues += [...ranges.values()].filter((range) => !range.isSpilled && range.homes.length > 1).length;
    }
});
test('some value has several homes in turn', () => assert(movedValues > 0));

forEachFunction('two values share a register at once only if one is a copy of the other', (fn) => {
    for (const allocation of Object.values(fn.allocations)) {
        const parents = new Map(), rootOf = (name) => parents.has(name) ? rootOf(parents.get(name)) : name;
        for (const [, to, from] of allocation.instructions.map(({text}) => text.match(/^(\S+) = copy (\S+)$/)).filter(Boolean))
            if (rootOf(to) !== rootOf(from))
                parents.set(rootOf(to), rootOf(from));
        const isUndefined = ({start}) => / = undef$/.test(allocation.instructions[start >> 1].text);
        for (const {bars, label} of measureAllocation(allocation).lanes)
            for (const [i, a] of bars.entries())
                for (let j = i + 1; bars[j]?.start <= a.end; j++)
                    assert(rootOf(a.name) === rootOf(bars[j].name) || isUndefined(a) || isUndefined(bars[j]),
                        `${fn.name}: ${a.name} and ${bars[j].name} in ${label}`);
    }
});

let readsOfCopies = 0;
forEachFunction('where code is copied, what each instruction reads afterwards is an heir of what it read', (fn) => {
    for (const stage of fn.stages.filter(({pass}) => /^(rotate|unroll|thread)$/.test(pass.name))) {
        for (const {row} of (stage.entries ?? []).filter(({row, was}) => was && !/ = phi |^b\d+:|^(jump|branch) /.test(row.text))) {
            const reads = new Set(row.text.split(/[\s,]+/));
            for (const {text} of operandsOf(row.before)) {
                const step = new Lineage(fn, fn.values.get(text), stage, row.before).steps.find((one) => one.stage === stage);
                assert((step?.after ?? [text]).some((heir) => reads.has(heir.split(' ').pop())), `${fn.name}: ${text} of ${row.text}`);
                readsOfCopies += Boolean(step);
            }
        }
    }
});
test('some code is copied', () => assert(readsOfCopies > 20, readsOfCopies));

let toldRegisters = 0;
forEachFunction('the register that an instruction writes or reads is among those in the story of its value', (fn) => {
    for (const row of fn.code) {
        for (const {words, names} of operandsOf(row).filter((operand) => operand.words.length === 1)) {
            const subject = subjectOfNames(fn, names, fn.stages.at(-1), row), told = subject.value && storyOf(subject);
            assert(!told || new RegExp(`(in|of|,) ${words[0]}\\b| more`).test(told), `${row.text}: ${told}`);
            toldRegisters += Boolean(told);
        }
    }
});
test('many registers have a story', () => assert(toldRegisters > 1000, toldRegisters));

forEachFunction('no load that lasts is said to be folded away', (fn) => {
    for (const {value, text} of fn.lastIr.rows.filter((row) => / = load /.test(row.text)))
        assert(!fn.selection || fn.isHeld(value), `${fn.name}: ${text}`);
});
