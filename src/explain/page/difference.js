// What a pass did. Rows have keys, so this needs no guess about which row became which.

// The members of a longest rising subsequence.
function longestRise(numbers) {
    const ends = [], before = [];
    numbers.forEach((number, i) => {
        let low = 0;
        for (let high = ends.length; low < high;) {
            const middle = (low + high) >> 1;
            if (numbers[ends[middle]] < number)
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = ends[low - 1];
        ends[low] = i;
    });
    const members = new Set();
    for (let i = ends[ends.length - 1]; i !== undefined; i = before[i])
        members.add(numbers[i]);
    return members;
}

// Entries of {row, mark, was}, in the new order, with the removed rows where they stood.
function compareRows(before, after) {
    const oldIndexes = new Map(before.map((row, i) => [row.key, i])), keys = new Set(after.map((row) => row.key));
    const unmoved = longestRise(after.map((row) => oldIndexes.get(row.key)).filter((i) => i !== undefined));
    const entries = [];
    let next = 0;
    const flushRemoved = () => {
        for (; next < before.length && !unmoved.has(next); next++)
            if (!keys.has(before[next].key))
                entries.push({row: before[next], mark: 'removed'});
    };
    flushRemoved();
    for (const row of after) {
        const index = oldIndexes.get(row.key), old = before[index];
        const was = old && old.language === row.language && old.text !== row.text ? old.text : undefined;
        entries.push({row, was, mark: !old ? 'added' : !unmoved.has(index) ? 'moved' : was ? 'changed' : ''});
        if (unmoved.has(index)) {
            next = index + 1;
            flushRemoved();
        }
    }
    return entries;
}

// Selection rewrites everything, so in place of a difference it shows each IR instruction above what was made for it.
function withOrigins(rows, origins) {
    let last;
    return rows.flatMap((row) => {
        const origin = origins.get(row.key), isNew = origin && origin !== last;
        last = origin;
        return isNew ? [{row: origin, mark: 'note'}, {row, mark: ''}] : [{row, mark: ''}];
    });
}

const unmarked = (rows) => rows.map((row) => ({row, mark: ''}));

function countMarks(entries) {
    const counts = {added: 0, removed: 0, changed: 0, moved: 0};
    for (const {mark} of entries)
        if (mark in counts)
            counts[mark]++;
    return counts;
}
