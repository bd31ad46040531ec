// The page's state as the end of its address, so that a link, a reload and Back all work:
//
//     saxpy.html#function=saxpy&pass=simplify.2&value=15&from=lowering&row=19

function addressOf({fn, stage, choice: {subject}}) {
    const line = sourceLines[subject.line];
    const fields = {
        function: legible(fn.symbol),
        pass: stage.id,
        file: line && line.file !== unit.files[0] ? unit.files.indexOf(line.file) : undefined,
        line: line?.number,
        value: subject.value?.name.slice(1),
        registers: subject.names?.join(' '),
        live: subject.live,
        from: subject.from?.id,
        row: subject.row?.key,
    };
    return `#${new URLSearchParams(Object.entries(fields).filter(([, text]) => text !== undefined))}`;
}

function lineOf(file, number) {
    const line = file?.heading + number;
    return number > 0 && file && sourceLines[line]?.file === file && line;
}

// A link may be older than the page. What it names in vain is left out, and listed in `missing`.
class Address {
    constructor(hash) {
        this.fields = new URLSearchParams(hash.slice(1));
        this.missing = [];
    }

    read(name, find) {
        if (!this.fields.has(name))
            return undefined;
        const found = find(this.fields.get(name)) || undefined;
        if (!found)
            this.missing.push(`${name} ${this.fields.get(name)}`);
        return found;
    }

    readFunction() {
        const about = this.read('function', (symbol) => unit.functions.find((one) => legible(one.symbol) === symbol));
        if (this.missing.length)
            this.fields = new URLSearchParams();
        return about;
    }

    readStage(fn, name = 'pass') {
        return this.read(name, (id) => fn.stages.find((stage) => stage.id === id));
    }

    readSubject(fn) {
        const from = this.readStage(fn, 'from'), file = unit.files[Number(this.fields.get('file'))];
        const rows = [...from?.rows ?? [], ...from?.previous?.rows ?? []];
        return {
            from,
            line: this.read('line', (text) => lineOf(file, Number(text))),
            value: this.read('value', (number) => fn.values.get(`%${number}`)),
            names: this.read('registers', (text) => text.split(' ').every((name) => name.match(REGISTER)?.[0] === name) && text.split(' ')),
            live: this.read('live', (text) => /^[sv]\d+$/.test(text) && fn.allocations[text[0]]?.instructions[text.slice(1) >> 1] && text),
            row: this.read('row', (key) => rows.find((row) => row.key === Number(key)) ?? fn.latest.get(Number(key))),
        };
    }
}
