// The roofline plot: each kernel's rate against its operations for each byte of memory, under the card's limits.

const PLOT = {width: 400, height: 290, left: 58, right: 388, top: 8, bottom: 248};
const LABEL_SIZE = 12;

// A logarithmic axis that holds the values, with some room to spare.
function axis(values, from, to) {
    const low = Math.log10(Math.min(...values) / 2), high = Math.log10(Math.max(...values) * 2);
    const step = Math.ceil((high - low) / 7), ticks = [];
    for (let power = Math.ceil(low); power <= high; power += step)
        ticks.push(10 ** power);
    return {least: 10 ** low, ticks, at: (value) => from + (to - from) * (Math.log10(value) - low) / (high - low)};
}

function drawAxes(x, y, unit) {
    const tick = (value) => value.toLocaleString('en', {notation: 'compact', maximumSignificantDigits: 1});
    const middle = {'text-anchor': 'middle'}, {left, right, top, bottom} = PLOT;
    return [
        x.ticks.map((value) => [
            svg('path', {class: 'grid', d: `M${x.at(value)} ${top}V${bottom}`}),
            svg('text', {class: 'tick', x: x.at(value), y: bottom + 17, ...middle}, tick(value))]),
        y.ticks.map((value) => [
            svg('path', {class: 'grid', d: `M${left} ${y.at(value)}H${right}`}),
            svg('text', {class: 'tick', x: left - 5, y: y.at(value) + 4, 'text-anchor': 'end'}, tick(value))]),
        svg('text', {x: (left + right) / 2, y: PLOT.height - 6, ...middle}, `${unit} for each byte of memory`),
        svg('text', {transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)`, ...middle}, `modelled G${unit}/s`),
    ];
}

function drawRoofs(x, y, card, unit) {
    const bandwidth = card.gigabytes_per_second, point = (across, up) => `${x.at(across)} ${y.at(up)}`;
    const start = Math.max(x.least, y.least / bandwidth), ridge = card.vector_gigaflops / bandwidth;
    const roof = (from, peak) => `M${point(from, from * bandwidth)}L${point(peak / bandwidth, peak)}H${PLOT.right}`;
    const legend = (row, className, text) => [
        className && svg('path', {class: className, d: `M${PLOT.left + 5} ${PLOT.top + 8 + 16 * row}h16`}),
        svg('text', {x: PLOT.left + 26, y: PLOT.top + 12 + 16 * row}, text)];
    const peak = (gigaflops) => `${rounded(gigaflops / 1000)} T${unit}/s`;
    return [
        svg('path', {class: 'roof', d: roof(start, card.vector_gigaflops)}),
        svg('path', {class: 'roof matrix', d: roof(ridge, card.matrix_gigaflops)}),
        legend(0, 'roof matrix', `WMMA ${peak(card.matrix_gigaflops)}`),
        legend(1, 'roof', `vector ${peak(card.vector_gigaflops)}`),
        legend(2, '', `memory ${bandwidth} GB/s`),
    ];
}

// The kernels of a ladder often lie close together, so each number moves right until it is clear of the dots and of
// the earlier numbers.
function placeLabels(points) {
    const placed = points.map(({x, y}) => ({x: x - 6, y: y + 4.5, width: 13}));
    for (const point of points) {
        const width = 8 * `${point.kernel.number}`.length + 4, label = {x: point.x + 8, y: point.y + 4.5, width};
        const meets = (other) => Math.abs(other.y - label.y) < LABEL_SIZE && label.x < other.x + other.width && other.x < label.x + width;
        for (let other; (other = placed.find(meets));)
            label.x = other.x + other.width;
        placed.push(point.label = label);
    }
}

// `measure` is the key of the operations to count. The plot has the kernels that ran on the chosen one's card.
function drawRoofline(kernels, chosen, measure) {
    const {card} = chosen.time, unit = measure === 'operations' ? 'OP' : 'FLOP';
    const points = kernels
        .filter(({time}) => time?.card.model === card.model && time[measure] && time.memory_bytes)
        .map((kernel) => ({
            kernel,
            intensity: kernel.time[measure] / kernel.time.memory_bytes,
            rate: kernel.time[measure] / kernel.time.cycles * card.megahertz / 1000,
        }));
    const ridge = card.matrix_gigaflops / card.gigabytes_per_second;
    const x = axis([1, 2 * ridge, ...points.map((point) => point.intensity)], PLOT.left, PLOT.right);
    const y = axis([card.gigabytes_per_second, card.matrix_gigaflops, ...points.map((point) => point.rate)],
        PLOT.bottom, PLOT.top);
    for (const point of points)
        Object.assign(point, {x: x.at(point.intensity), y: y.at(point.rate)});
    placeLabels(points);
    points.sort((a, b) => (a.kernel === chosen) - (b.kernel === chosen));
    const describe = ({intensity, rate}) => `${rounded(intensity)} ${unit} a byte, at ${rounded(rate)} G${unit}/s`;
    // The list of kernels has the same links, so the keyboard passes these by.
    const marks = points.map((point) => svg('a', {
        href: kernelLink(point.kernel),
        tabindex: -1,
        'aria-current': point.kernel === chosen ? 'true' : undefined,
    }, svg('title', {}, `${legible(point.kernel.name)}: ${describe(point)}`),
    svg('path', {class: 'leader', d: `M${point.x} ${point.y}H${point.label.x - 1}`}),
    svg('circle', {cx: point.x, cy: point.y, r: 4.5}),
    svg('text', {x: point.label.x, y: point.label.y}, `${point.kernel.number}`)));
    const own = points.find((point) => point.kernel === chosen);
    const absence = chosen.time.memory_bytes ? 'does no such operations' : 'moves no bytes of memory';
    return [
        svg('svg', {viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: 'group', 'aria-label': `Roofline of the ${card.model}`},
            drawAxes(x, y, unit), drawRoofs(x, y, card, unit), marks),
        notice(`Kernel ${chosen.number} ${own ? `does ${describe(own)}` : `${absence}, and is not plotted`}.`),
    ];
}
