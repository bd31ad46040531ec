// What was clicked, and which rows of any stage belong to it.
//
// A subject has one of `line`, `value` and `names`, or none. Its `row` is where the click was, as the stage `from` has
// it. `live`, such as "v34", is a bank and a point of the chart of live ranges.

// An instruction's claim to be what its line is about, strongest first. These match the IR too.
const IMPORTANCE = [
    /wmma|\bmma\b/,
    /atomic|^ds_(add|sub|min|max|and|or|xor|cmpstore|storexchg)_|barrier|swappc|\bcall\b/,
    /shuffle|permute|permlane|swizzle|dpp|ballot/,
    /\bv_(?!cmp|cvt|mov)\w+_f(16|32|64)|= (fadd|fsub|fmul|fdiv|fma)\b/,
    /\b(global|flat|ds)_store|^store/,
    /\b(global|flat|ds)_load/,
    /\b[vs]_cmp|= [if]cmp/,
    /\bv_(?!(dual_)?mov)|^%\d+ = (?!load|alloca)/,
    /^(?!s_(wait|delay|clause|nop))/,
    /./,
];

function mostImportant(rows) {
    for (const pattern of IMPORTANCE) {
        const row = rows.find(({text}) => pattern.test(text));
        if (row)
            return row;
    }
}

class Choice {
    constructor(fn, subject = {}) {
        Object.assign(this, subject, {fn, subject});
        this.isEmpty = !Object.values(subject).some(Boolean);
        this.keys = new Set();
        this.takerKeys = new Set();
        this.operandNames = new Set(subject.names);
        this.spots = [];
        if (this.value)
            this.addValue(this.value);
        else if (this.row && !this.names)
            this.addRow(fn.origins.get(this.row.key) ?? this.row);
    }

    addRow(row) {
        this.keys.add(row.key);
        this.spots.push(...row.place.spots);
    }

    // With what became of it, and all else that became the same.
    addValue(value) {
        const isRead = this.row?.language === 'ir' && !this.row.isSignature && this.row.value !== value;
        const lineage = this.lineage = new Lineage(this.fn, value, this.from, isRead ? this.row : undefined);
        for (const member of [...lineage.members, ...lineage.findForebears()]) {
            this.operandNames.add(member.name);
            if (!member.row.isSignature)
                this.keys.add(member.row.key);
        }
        for (const survivor of lineage.survivors)
            survivor.registers.forEach((name) => this.operandNames.add(name));
        if (!value.row.isSignature)
            [value, ...lineage.survivors].filter(({row}) => !row.isSignature).forEach(({row}) => this.addRow(row));
        this.takers = lineage.findTakers();
        for (const row of [...this.takers.values.map((taker) => taker.row), ...this.takers.rows])
            this.takerKeys.add(row.key);
    }

    hasLine(line) {
        return this.line === line || this.spots.some((spot) => spot.line === line);
    }

    // For a token or a node of the tree.
    hasPlace({spots: [own]}) {
        return Boolean(own) && (this.line === own.line || this.hasSpot(own));
    }

    hasSpot({id}) {
        return (this.spotIds ??= new Set(this.spots.map((spot) => spot.id))).has(id);
    }

    isAmong(keys, row) {
        return keys.has(row.key) || keys.has(this.fn.origins.get(row.key)?.key);
    }

    hasRow(row) {
        return this.isAmong(this.keys, row) || (this.line !== undefined && row.place.spots.some((spot) => spot.line === this.line));
    }

    // It took over the value's work, or comes from the same place in the source.
    isKinOf(row) {
        return this.isAmong(this.takerKeys, row) || (row.place.spots.length > 0 && this.hasSpot(row.place.spots[0]));
    }

    hasOperand(operand) {
        return operand.names.some((name) => this.operandNames.has(name));
    }

    touches(row) {
        return this.hasRow(row) || (this.operandNames.size > 0 && operandsOf(row).some((one) => this.hasOperand(one)));
    }

    // The one instruction of `rows` that shows the choice best, if any does.
    mainOf(rows) {
        const instructions = rows.filter((row) => !row.isLabel && !row.isSignature);
        return instructions.find((row) => row.key === this.row?.key) ??
               mostImportant(instructions.filter((row) => this.hasRow(row))) ??
               instructions.find((row) => this.touches(row)) ??
               mostImportant(instructions.filter((row) => this.isAmong(this.takerKeys, row)));
    }
}

function subjectOfNames(fn, names, from, row) {
    const value = fn.values.get(names[0]) ?? fn.owners.get(names[0]);
    const isOneValue = value && (value.name === names[0] || names.every((name) => value.registers.includes(name)));
    return isOneValue ? {value, from, row} : {names, from, row};
}

function subjectOfRow(fn, row, from) {
    return {row, from, value: (fn.origins.get(row.key) ?? row).value};
}
