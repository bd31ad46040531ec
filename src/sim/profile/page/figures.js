// Sums and spellings of the profile's numbers.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const waveCycles = (counts) => sum(Object.values(counts.wave_cycles ?? {}));
const stallCycles = (counts) => waveCycles(counts) - counts.wave_cycles.issue;
const ratio = (part, whole) => whole ? part / whole : 0;
const percent = (share) => `${Math.round(100 * share)}%`;
const rounded = (number) => number.toLocaleString('en', {maximumSignificantDigits: 3});

// The key of the activity, other than issuing, that takes the most cycles.
function mainStall(counts) {
    const {issue, ...stalls} = counts.wave_cycles;
    return Object.keys(stalls).reduce((main, key) => stalls[key] > stalls[main] ? key : main);
}

function duration(nanoseconds) {
    const [size, unit] = [[1e9, 's'], [1e6, 'ms']].find(([size]) => nanoseconds >= size) ?? [1e3, '\u00b5s'];
    return `${(nanoseconds / size).toFixed(2)} ${unit}`;
}

// The attributes of a row with a bar of this length behind it.
const bar = (share) => ({class: 'row bar', style: `--share: ${(100 * share).toFixed(1)}%`});
const kernelLink = (kernel) => `#kernel-${kernel.number}`;
