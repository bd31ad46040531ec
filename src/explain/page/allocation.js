// Where the allocator put each virtual register of one bank. One may have several homes in turn, so they are read from
// the instructions before and after the pass, which is also what check_allocation.c compares:
//
//     %v7 = v_add_f32 %v5, %v6    =>    v3 = v_add_f32 v3, v1       %v7 is in v3 from here on
//                                       v9 = copy v3                and in v9 from here on

const isVirtual = (name) => name[0] === '%';
const isCopy = (row) => / = copy \S+$/.test(row.text) && operandsOf(row).length === 2;
const registerName = (bank, number) => bank === 's' && number === 106 ? 'vcc_lo' : bank + number;

class Allocation {
    // `ranges` are as machine_stage.c writes them. Each becomes {name, isSpilled, segments, homes, bars}, where a bar
    // is {name, home, start, end}: a stretch of its life in one register.
    constructor(stage, {bank, ranges}) {
        Object.assign(this, {bank, stage, rows: stage.previous.rows});
        this.instructions = this.rows.filter((row) => !row.isLabel);
        this.ranges = new Map(ranges.map(([name, home, ...points]) => [name, {
            name,
            isSpilled: home < 0,
            lastHome: home < 0 ? undefined : registerName(bank, home),
            segments: points.flatMap((start, i) => i % 2 ? [] : {start, end: points[i + 1]}),
            arrivals: [],
        }]));
        this.findArrivals();
        for (const range of this.ranges.values()) {
            range.bars = range.segments.flatMap((segment) => this.cutAtArrivals(range, segment));
            range.homes = [...new Set((range.isSpilled ? range.arrivals : range.bars).map(({home}) => home))];
        }
    }

    homeNow(name) {
        return isVirtual(name) ? this.ranges.get(name)?.arrivals.at(-1)?.home : name;
    }

    arrive(name, home, point) {
        if (home && this.homeNow(name) !== home)
            this.ranges.get(name)?.arrivals.push({home, point});
    }

    findArrivals() {
        const points = new Map(this.instructions.map((row, i) => [row.key, 2 * i]));
        let next = 0;
        for (const row of this.stage.rows.filter((one) => !one.isLabel)) {
            const point = points.get(row.key);
            if (point === undefined) {
                this.followMove(row, next);
                continue;
            }
            for (; next < point; next += 2)
                this.followDropped(this.instructions[next / 2], next);
            this.followOperands(this.instructions[point / 2], row, point);
            next = point + 2;
        }
    }

    // An instruction reads at `point`, and writes at the next.
    followOperands(before, after, point) {
        const homes = operandsOf(after), equals = before.text.indexOf(' = ');
        for (const [i, {words, start}] of [...operandsOf(before).entries()].reverse())
            words.forEach((name, word) => this.arrive(name, homes[i].words[word], point + (start < equals)));
    }

    // A copy is dropped if its two sides share a register.
    followDropped(row, point) {
        if (isCopy(row) && !this.ranges.get(operandsOf(row)[1].text)?.isSpilled)
            this.arrive(operandsOf(row)[0].text, this.homeNow(operandsOf(row)[1].text), point + 1);
    }

    followMove(row, point) {
        if (!isCopy(row))
            return;
        const [to, from] = operandsOf(row);
        for (const {name, segments, isSpilled} of this.ranges.values())
            if (!isSpilled && this.homeNow(name) === from.text && segments.some(({start, end}) => start <= point && point <= end))
                this.arrive(name, to.text, point);
    }

    cutAtArrivals({name, arrivals, lastHome}, {start, end}) {
        const first = arrivals.findLast(({point}) => point <= start) ?? arrivals[0] ?? {home: lastHome};
        const stays = [{home: first.home, point: start}, ...arrivals.filter(({point}) => start < point && point <= end)];
        return stays.map(({home, point}, i) => ({name, home, start: point, end: i + 1 < stays.length ? stays[i + 1].point - 1 : end}));
    }
}
