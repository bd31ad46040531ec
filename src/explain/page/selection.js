// What was clicked, and which rows of any stage belong to it.

class Choice {
    // `subject` says what it is: {line}, {value}, {names} or {row}.
    constructor(fn, subject = {}) {
        Object.assign(this, subject, {fn});
        this.keys = new Set();
        this.operandNames = new Set(subject.names);
        this.spots = [];
        if (this.value)
            this.addValue(this.value);
        else if (this.row)
            this.addRow(fn.origins.get(this.row.key) ?? this.row);
    }

    addRow(row) {
        this.keys.add(row.key);
        this.spots.push(...row.place.spots);
    }

    // With what replaced it, and all else that gave way to the same.
    addValue(value) {
        const isParameter = value.row.isSignature;
        if (!isParameter)
            this.addRow(value.row);
        while (value.heir)
            value = value.heir;
        for (const pending = [value]; pending.length;) {
            const member = pending.pop();
            for (const name of [member.name, ...member.registers])
                this.operandNames.add(name);
            if (!member.row.isSignature)
                this.keys.add(member.row.key);
            member.forebears.forEach((forebear) => pending.push(forebear));
        }
        if (!isParameter && !value.row.isSignature)
            this.addRow(value.row);
    }

    hasLine(line) {
        return this.line === line || this.spots.some((spot) => spot.line === line);
    }

    // For a token or a node of the tree.
    hasPlace({spots: [own]}) {
        return Boolean(own) && (this.line === own.line || this.spots.some((spot) => spot.id === own.id));
    }

    hasRow(row) {
        return this.keys.has(row.key) || this.keys.has(this.fn.origins.get(row.key)?.key) ||
               (this.line !== undefined && row.place.spots.some((spot) => spot.line === this.line));
    }

    // Unrolling, fusing and the like make new instructions, which only their place in the source ties to the old.
    isKinOf(row) {
        return row.place.spots.length > 0 && this.spots.some((spot) => spot.id === row.place.spots[0].id);
    }

    hasOperand(operand) {
        return operand.names.some((name) => this.operandNames.has(name));
    }

    touches(row) {
        return this.hasRow(row) || (this.operandNames.size > 0 && operandsOf(row).some((one) => this.hasOperand(one)));
    }
}

function subjectOfNames(fn, names) {
    const value = fn.values.get(names[0]) ?? fn.owners.get(names[0]);
    const isOneValue = value && (value.name === names[0] || names.every((name) => value.registers.includes(name)));
    return isOneValue ? {value} : {names};
}

function subjectOfRow(fn, row) {
    return {row, value: (fn.origins.get(row.key) ?? row).value};
}
