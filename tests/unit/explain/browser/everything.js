// What must hold for every function and stage.

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
let spilledLanes = 0;

forEachFunction('the differences add up to the assembly of --amdgpu', (fn) => {
    if (fn.code.length)
        assertEqual(joinDuals(fn.code.map((row) => row.text)), listingOf(fn.code[0].text));
    assertEqual([...fn.encodings.values()].reduce((bytes, {words}) => bytes + 4 * words.length, 0), fn.bytes ?? 0);
    for (const stage of fn.stages)
        assertEqual(new Set(stage.rows.map((row) => row.key)).size, stage.rows.length);
});

forEachFunction('pressure fits the registers that were allocated', (fn) => {
    if (!fn.resources)
        return;
    const lanes = page.registers.lanes, held = lanes.filter((lane) => !lane.isSpilled).length;
    assert(held <= fn.resources.vgprs && page.registers.peak > 0 && page.registers.peak <= lanes.length, fn.name);
    assert(lanes.length === held || fn.resources.scratch > 0, fn.name);
    spilledLanes += lanes.length - held;
});
test('some function spills', () => assert(spilledLanes > 0));

forEachFunction('each graph is connected, and its blocks do not overlap', (fn) => {
    for (const stage of fn.stages.filter(({pass}) => /^(inline|select|linearize|assemble)$/.test(pass.name))) {
        page.showStage(stage);
        const {blocks} = page.graph, boxes = all('#graph rect').map((rect) => rect.getBoundingClientRect());
        const entered = new Set(blocks.flatMap((block) => block.successors));
        assert(blocks.slice(1).every((block) => entered.has(block)), `${fn.name} after ${stage.pass.name}`);
        assert(boxes.every((a, i) => a.width > 0 && boxes.slice(i + 1).every((b) => !overlap(a, b))), fn.name);
    }
});

forEachFunction('every value, register and instruction has a story', (fn) => {
    const rows = new Set(fn.stages.flatMap((stage) => stage.rows));
    for (const row of rows) {
        for (const subject of [subjectOfRow(fn, row, row.madeIn), ...operandsOf(row).slice(0, 1).map(({names}) => subjectOfNames(fn, names, row.madeIn, row))]) {
            const told = storyOf(subject);
            assert(told.length > 15 && !/undefined|NaN|false|\[object/.test(told), told);
        }
    }
});

test('a huge graph waits for a click, and its many exits share one line', () => {
    const count = MOST_BLOCKS + 1, row = (text, isLabel) => ({text, isLabel, language: 'ir', place: NOWHERE});
    page.graph.show(Array.from({length: count}, (_, i) =>
        [row(`b${i}:`, true), row(i + 1 < count ? `branch 1 -> b${i + 1}, b${count - 1}` : 'return')]).flat());
    assert(!one('#graph .block'));
    click(one('#graph .notice'));
    assertEqual(all('#graph .block').length, count);
    assert(all('#graph .edge path').reduce((size, path) => size + path.getAttribute('d').length, 0) < 600 * count);
});

test('a long list has elements only for what is in view, and follows the scroll bar', () => {
    chooseFunction(all('option').find((option) => unit.functions[option.value].resources?.scratch > 100));
    const list = page.lists.assembly, last = page.fn.code[page.fn.code.length - 1];
    assert(list.items.length > WHOLE_LIST && all('#assembly .row').length < 100);
    list.scroller.scrollTop = list.scroller.scrollHeight;
    list.scroller.dispatchEvent(new Event('scroll'));
    assertEqual(texts('#assembly .text').pop(), last.text);
    click(all('#assembly .row').pop());
    assert(page.focus === last);
});

test('a search finds rows that are not drawn, and goes round', () => {
    const wanted = page.fn.code.filter((row) => row.text.includes('scratch_load')).length, count = () => one('#assembly output').value;
    one('#assembly .scroller').focus();
    press('Home');
    press('/');
    type('SCRATCH_LOAD');
    assertEqual(count(), `1/${wanted}`);
    press('Enter', {shiftKey: true});
    assertEqual(count(), `${wanted}/${wanted}`);
    assert(isInSight(find('#assembly .cursor.found', /scratch_load/)));
    type('no such thing');
    assertEqual(count(), '0');
    type('');
});

test('a click near the peak of pressure goes to the peak', () => {
    const {peak, instructions} = page.registers, mark = one('#registers .peak').getBoundingClientRect();
    for (const go of [() => clickAt(mark.left + 6, mark.bottom + 3), () => click(byId('peak'))]) {
        page.choose({});
        page.lists.assembly.scrollTo(page.fn.code.length);
        go();
        const index = instructions.findIndex(({key}) => key === page.choice.row.key), top = page.choice.live.slice(1) >> 1;
        const between = instructions.slice(Math.min(index, top), Math.max(index, top) + 1);
        assert(story().startsWith(`The peak: ${peak} vector registers`), story());
        assertEqual(between.filter(({key}) => page.fn.code.some((row) => row.key === key)).length, 1);
        assert(isInSight(one('#assembly .focus')), 'in sight');
    }
});
