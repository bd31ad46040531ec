// Live ranges and register pressure, as the allocator saw them. Instructions run from left to right, each as two
// points: it reads at the first and writes at the second. Below the pressure, each real register has a lane.

const CHART = {left: 36, right: 8, top: 15, gap: 6, bottom: 4, thickestLane: 15};
// A peak may be far narrower than a pixel, so a click on the pressure takes the highest point within this many.
const PEAK_REACH = 8;

const registerNumber = (home) => home === 'vcc_lo' ? 106 : Number(home.slice(1));

// Lanes of {label, isSpilled, bars}. Spilled ranges share lanes where they can.
function makeLanes({ranges}) {
    const held = new Map(), spilled = [];
    for (const {isSpilled, bars} of [...ranges.values()].sort((a, b) => a.bars[0].start - b.bars[0].start)) {
        if (isSpilled) {
            let lane = spilled.find((free) => free.bars.at(-1).end < bars[0].start);
            if (!lane)
                spilled.push(lane = {label: 'spill', isSpilled, bars: []});
            bars.forEach((bar) => lane.bars.push(bar));
            continue;
        }
        for (const bar of bars) {
            if (!held.has(bar.home))
                held.set(bar.home, {label: bar.home.replace('_lo', ''), bars: []});
            held.get(bar.home).bars.push(bar);
        }
    }
    return [...[...held].sort(([a], [b]) => registerNumber(a) - registerNumber(b)).map(([, lane]) => lane), ...spilled];
}

// How many lanes are in use at each point. Copies of one value overlap in their lane, and count once.
function measurePressure(lanes, pointCount) {
    const changes = new Array(pointCount + 1).fill(0);
    for (const {bars} of lanes) {
        let covered = 0;
        for (const {start, end} of bars.sort((a, b) => a.start - b.start)) {
            if (end < covered)
                continue;
            changes[Math.max(start, covered)]++;
            changes[covered = end + 1]--;
        }
    }
    let live = 0;
    return changes.slice(0, -1).map((change) => live += change);
}

function measureAllocation(allocation) {
    if (!allocation.measures) {
        const lanes = makeLanes(allocation), pressure = measurePressure(lanes, 2 * allocation.instructions.length);
        allocation.measures = {lanes, pressure, peak: pressure.reduce((most, live) => Math.max(most, live), 0)};
    }
    return allocation.measures;
}

class RegisterChart {
    constructor() {
        this.bank = 'v';
        this.picture = document.querySelector('#registers .picture');
        this.caption = document.querySelector('#registers .caption');
        this.buttons = document.querySelectorAll('#registers [data-bank]');
        for (const button of this.buttons)
            button.addEventListener('click', () => this.show(button.dataset.bank));
        byId('peak').addEventListener('click', () => this.chooseHighest(0, Infinity));
    }

    show(bank) {
        this.bank = bank;
        this.buttons.forEach((button) => button.classList.toggle('current', button.dataset.bank === bank));
        this.allocation = page.fn.allocations[bank];
        if (this.allocation)
            Object.assign(this, measureAllocation(this.allocation), {instructions: this.allocation.instructions});
        this.draw();
    }

    measure() {
        const {clientWidth: width, clientHeight: height} = this.picture, pressureHeight = Math.round(height / 4);
        const lanesTop = CHART.top + pressureHeight + CHART.gap, room = height - lanesTop - CHART.bottom;
        const laneHeight = Math.min(CHART.thickestLane, Math.max(room, 1) / this.lanes.length);
        Object.assign(this, {width, pressureHeight, lanesTop, laneHeight});
        this.height = Math.floor(lanesTop + this.lanes.length * laneHeight + CHART.bottom);
        this.pointWidth = (width - CHART.left - CHART.right) / this.pressure.length;
    }

    x(point) {
        return CHART.left + point * this.pointWidth;
    }

    drawBars(className, isWanted) {
        const height = this.laneHeight * (this.laneHeight > 2.5 ? 0.75 : 1);
        const boxes = this.lanes.flatMap((lane, i) => lane.bars.filter((bar) => isWanted(lane, bar)).map(({start, end}) => {
            const whole = (end + 1 - start) * this.pointWidth, width = Math.max(whole - 1, 0.8 * whole);
            return `M${this.x(start)} ${this.lanesTop + i * this.laneHeight}h${width}v${height}h${-width}z`;
        }));
        return svg('path', {class: className, d: boxes.join('')});
    }

    drawPressure() {
        const base = CHART.top + this.pressureHeight, scale = this.pressureHeight / Math.max(this.peak, 1);
        const steps = this.pressure.map((live, point) =>
            live === this.pressure[point - 1] ? '' : `H${this.x(point)}V${base - live * scale}`);
        const d = `M${this.x(0)} ${base}${steps.join('')}H${this.x(this.pressure.length)}V${base}z`;
        return [svg('path', {class: 'pressure', d}), this.drawLabel(CHART.top + 7, `${this.peak}`), this.drawLabel(base + 2, '0'),
            svg('circle', {class: 'peak', cx: this.x(this.pressure.indexOf(this.peak) + 0.5), cy: CHART.top, r: 3})];
    }

    drawLabel(y, text) {
        return svg('text', {class: 'faint', x: CHART.left - 4, y, 'text-anchor': 'end'}, text);
    }

    drawLaneLabels() {
        const step = Math.ceil(11 / this.laneHeight);
        return this.lanes.map((lane, i) =>
            i % step === 0 && this.drawLabel(this.lanesTop + (i + 0.4) * this.laneHeight + 3.5, lane.label));
    }

    // A rule and a name where each block starts, as far as there is room.
    drawBlocks() {
        const names = [];
        let rules = '', point = 0, lastRule = 0, free = 0;
        for (const row of this.allocation.rows) {
            const x = this.x(point);
            point += row.isLabel ? 0 : 2;
            if (!row.isLabel || x < lastRule + 4)
                continue;
            const name = row.text.split(':')[0], width = 7 * name.length + 6;
            rules += `M${lastRule = x} 3V${this.height}`;
            if (x >= free && x + width < this.width) {
                names.push(svg('text', {class: 'faint', x: x + 2, y: 11}, name));
                free = x + width;
            }
        }
        return [svg('path', {class: 'rules', d: rules}), names];
    }

    drawBands() {
        const width = Math.max(2 * this.pointWidth, 1), starts = new Set();
        this.instructions.forEach((row, i) => page.choice.hasRow(row) && starts.add(Math.floor(this.x(2 * i))));
        const bands = [...starts].map((x) => `M${x} 0h${Math.ceil(width)}V${this.height}H${x}z`);
        return svg('path', {class: 'bands', d: bands.join('')});
    }

    draw() {
        this.describe();
        byId('peak').hidden = !this.allocation;
        if (!this.allocation)
            return setChildren(this.picture, notice('This function never reached the register allocator.'));
        this.measure();
        setChildren(this.picture, svg('svg', {
            class: this.bank === 'v' ? 'divergent' : 'uniform', width: this.width, height: this.height,
            mousemove: (event) => this.describe(this.find(event)),
            mouseleave: () => this.describe(),
            click: (event) => this.choose(this.find(event)),
        }, this.drawBands(), this.drawBlocks(), this.drawPressure(), this.drawLaneLabels(),
            this.drawBars('ranges', (lane) => !lane.isSpilled), this.drawBars('spilled', (lane) => lane.isSpilled),
            this.drawBars('chosen', (lane, bar) => page.choice.operandNames.has(bar.name))));
    }

    // What is under the pointer.
    find(event) {
        const frame = event.currentTarget.getBoundingClientRect();
        const point = Math.floor((event.clientX - frame.left - CHART.left) / this.pointWidth);
        const lane = this.lanes[Math.floor((event.clientY - frame.top - this.lanesTop) / this.laneHeight)];
        return {point, lane, row: this.instructions[point >> 1], isOnPressure: event.clientY - frame.top < this.lanesTop,
            bar: lane?.bars.find(({start, end}) => start <= point && point <= end)};
    }

    describe({point, lane, row, bar} = {}) {
        if (row) {
            const held = !bar ? '' : lane.isSpilled ? `, ${bar.name} spilled` : `, ${bar.name} in ${lane.label}`;
            setChildren(this.caption, `${this.pressure[point]} live${held}: `, html('code', {}, row.text));
        } else if (this.allocation) {
            const spills = this.lanes.some((one) => one.isSpilled) ? ' Grey is spilled.' : '';
            setChildren(this.caption, `Pressure peaks at ${this.peak}. Each bar is a value in its register.${spills}`);
        } else {
            setChildren(this.caption);
        }
    }

    choose({point, row, bar, isOnPressure}) {
        const reach = Math.floor(PEAK_REACH / this.pointWidth);
        if (isOnPressure && point < 0)
            this.chooseHighest(0, Infinity);
        else if (isOnPressure)
            this.chooseHighest(point - reach, point + reach);
        else if (bar)
            page.go({subject: subjectOfNames(page.fn, [bar.name], this.allocation.stage)});
        else if (row)
            page.go({subject: subjectOfRow(page.fn, row, this.allocation.stage.previous)});
    }

    // The instruction there may be a copy that was dropped. Then the nearest one that is in the assembly stands for it.
    chooseHighest(first, last) {
        const keys = new Set(page.fn.code.map((row) => row.key)), points = [...this.pressure.keys()];
        const inReach = points.filter((point) => first <= point && point <= last);
        const emitted = points.filter((point) => keys.has(this.instructions[point >> 1].key));
        if (!inReach.length || !emitted.length)
            return;
        const highest = inReach.reduce((best, point) => this.pressure[point] > this.pressure[best] ? point : best);
        const nearest = emitted.reduce((best, point) => Math.abs(point - highest) < Math.abs(best - highest) ? point : best);
        page.go({subject: {row: this.instructions[nearest >> 1], from: this.allocation.stage.previous, live: this.bank + highest}});
    }
}
