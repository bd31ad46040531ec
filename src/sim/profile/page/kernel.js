// One kernel: its verdict, where its time goes, and its source shaded by cost.

const SHOWN_STALLS = 3, LEAST_STALL = 0.05, DEEPEST_SHADE = 70;

const whole = (number) => number.toLocaleString('en');

// A kernel's table has the columns whose `base` it counted at all.
const COLUMNS = [
    {heading: 'instructions', base: 'instructions', show: (line) => whole(line.instructions)},
    {heading: 'active lanes', base: 'vector_instructions', show: (line) => (line.active_lanes / line.vector_instructions).toFixed(1)},
    {heading: 'cache lines per request', base: 'global_requests', show: (line) => (line.global_transactions / line.global_requests).toFixed(1)},
    {heading: 'bank conflicts', base: 'shared_requests', show: (line) => whole(line.bank_conflicts)},
    {heading: 'local requests', base: 'local_requests', show: (line) => whole(line.local_requests)},
];

function drawFacts(kernel) {
    const {occupancy} = kernel;
    return html('p', {class: 'facts'},
        `${whole(kernel.launches)} ${kernel.launches === 1 ? 'launch' : 'launches'}, ${counted(kernel.blocks, 'block')} ` +
        `of ${counted(occupancy.block_threads, 'thread')}, ${occupancy.vgprs} VGPRs, ` +
        `${counted(occupancy.shared_bytes, 'byte')} of shared memory. Occupancy is ${occupancy.waves} of ` +
        `${occupancy.max_waves} waves${occupancy.limit ? `, limited by ${occupancy.limit}` : ''}.`);
}

function drawVerdict(kernel) {
    const {time} = kernel, heading = [html('h2', {}, legibleNodes(kernel.name)), drawFacts(kernel)];
    if (!time)
        return [heading, notice('No launch ran to its end, so there is no time.')];
    return [
        heading,
        html('p', {id: 'time'}, html('b', {}, duration(time.nanoseconds)), ` (modelled, unvalidated) on ${time.used_wgps} of ` +
            `the ${time.card.wgps} workgroup processors of a ${time.card.model}.`),
        html('p', {id: 'limit'}, html('b', {}, `Limited by ${time.limited_by}`), `: ${time.reason}.`),
        html('p', {id: 'advice'}, time.advice),
        drawStalls(kernel),
    ];
}

function drawBars(id, heading, cycles, total, words) {
    return html('div', {id}, html('h3', {}, heading), Object.entries(cycles).map(([key, part]) =>
        part / total >= 0.005 && html('p', bar(part / total), span('', words[key]), span('', percent(part / total)))));
}

// Each button leads to its row of the source.
function drawStalls(kernel) {
    const share = (line) => ratio(stallCycles(line), waveCycles(kernel));
    const lines = kernel.lines.filter((line) => share(line) >= LEAST_STALL).sort((a, b) => share(b) - share(a));
    return lines.length && html('div', {id: 'stalls'}, html('h3', {}, 'Where waves stall'),
        lines.slice(0, SHOWN_STALLS).map((line) => html('button',
            {...bar(share(line)), click: () => byId(`line-${kernel.lines.indexOf(line)}`).focus()},
            span('', `line ${line.line}`), html('code', {}, legibleNodes(line.text.trim())),
            span('', `mostly ${kernel.profile.activities[mainStall(line)]}, ${percent(share(line))}`))));
}

function drawSource(kernel) {
    if (!kernel.lines.length)
        return notice('Compile with barracuda -lineinfo to see the source.');
    const columns = COLUMNS.filter(({base}) => kernel[base]);
    const dearest = kernel.lines.reduce((most, line) => Math.max(most, waveCycles(line)), 0);
    const rows = kernel.lines.map((line, i) => {
        const previous = kernel.lines[i - 1], startsFile = line.file !== previous?.file;
        const share = ratio(waveCycles(line), waveCycles(kernel));
        return [
            startsFile && html('tr', {}, html('th', {class: 'file', colspan: columns.length + 4}, legibleNodes(line.file))),
            html('tr', {
                id: `line-${i}`,
                class: classes('line', !startsFile && line.line > previous.line + 1 && 'after-gap'),
                style: `--shade: ${Math.round(DEEPEST_SHADE * ratio(waveCycles(line), dearest))}%`,
                tabindex: -1,
            },
            html('td', {class: 'number'}, `${line.line}`),
            html('td', {class: 'source'}, legibleNodes(line.text)),
            html('td', {class: 'share'}, kernel.time && percent(share)),
            html('td', {}, share >= 0.005 && stallCycles(line) && kernel.profile.activities[mainStall(line)]),
            columns.map(({base, show}) => html('td', {}, line[base] && show(line)))),
        ];
    });
    const headings = ['modelled time', 'main stall', ...columns.map(({heading}) => heading)];
    return html('div', {id: 'lines', tabindex: 0, role: 'region', 'aria-label': 'Source lines'}, html('table', {},
        html('tr', {}, html('th', {}, 'line'), html('th', {class: 'text'}, 'source, shaded by its share of the waves\' time'),
            headings.map((heading) => html('th', {}, heading))),
        rows));
}

function drawShares(kernel) {
    const {time, profile} = kernel;
    return time && [
        drawBars('busy', 'Units are busy', time.busy_cycles, time.cycles, profile.resources),
        drawBars('waves', 'Waves\' time goes on', kernel.wave_cycles, waveCycles(kernel), profile.activities),
    ];
}
