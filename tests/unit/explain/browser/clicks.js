// A student's session with clicks.cu.

test('the chooser has the kernels, and the function that was inlined', () => {
    assertEqual(all('optgroup').map((group) => [...group.children].map((option) => option.textContent)),
        [['scale', 'total'], ['twice']]);
    assert(/gfx1100.*VGPRs/.test(byId('resources').textContent));
});

test('every panel is in the window, and none is empty', () => {
    for (const section of all('section')) {
        const box = section.getBoundingClientRect();
        assert(box.right <= innerWidth && box.bottom <= innerHeight && box.width > 150 && box.height > 150, section.id);
        assert(section.querySelector('.row, svg path, .notice, nav button'), section.id);
    }
});

test('the assembly is that of --amdgpu', () => {
    assertEqual(joinDuals(texts('#assembly .text')), listingOf('_Z5scaleifPKfPf:'));
});

test('a line is highlighted in every stage', () => {
    click(find('#source .row', /if \(i < count\)/));
    assertEqual(texts('#tokens .strong .text'), ['if', '(', 'i', '<', 'count', ')']);
    find('#tree .strong', /compare </);
    for (let steps = 0; steps < 30; steps++, press('ArrowRight'))
        find('#stage .strong', /icmp i1 slt|v_cmpx?_(lt|gt)_i32/);
    find('#assembly .strong', /v_cmpx?_(lt|gt)_i32/);
    assert(texts('#assembly .strong .gutter').every((number) => number === '9'));
    assert(all('#graph .strong').length > 0 && one('#registers .bands').getAttribute('d'));
    assert(story().startsWith('Line 9 is 4 IR instructions after lowering, 2 after divergence'), story());
    press('Escape');
    assertEqual(all('main .strong').length, 0);
});

test('a pass shows what it added, removed, changed and moved', () => {
    showPass('contract');
    assertEqual(texts('#stage .added .text').map((text) => text.split(' ')[2]), ['fma']);
    assertEqual(texts('#stage .removed .text').map((text) => text.split(' ')[2]), ['fmul', 'fadd']);
    assert(/^store/.test(texts('#stage .changed .text')[0]) && all('#stage .changed .rewritten').length === 1);
    assert(/^Fuses.*1 added, 2 removed, 1 changed/.test(byId('summary').textContent));
    showPass('waits');
    assert(all('#stage .added').length > 1 && texts('#stage .added .text').every((text) => text.startsWith('s_waitcnt')));
    const rows = (...keys) => keys.map((key) => ({key, text: ''}));
    assertEqual(compareRows(rows(1, 2, 3, 4), rows(4, 1, 5, 3)).map(({row, mark}) => row.key + mark),
        ['4moved', '1', '2removed', '5added', '3']);
});

test('a pass that another ran has a stage of its own', () => {
    showPass('mem2reg');
    assertEqual(byId('stage-name').textContent, 'mem2reg, run by inline');
    assert(texts('#stage .removed .text').some((text) => text.includes('alloca')));
});

test('a pass that did nothing says so', () => {
    while (one('nav .fold'))
        click(one('nav .fold'));
    showPass('unroll');
    assert(byId('summary').textContent.endsWith('It changed nothing here.') && !one('#stage .added, #stage .removed'));
    showPass('sink');
    assert(/It did not run/.test(byId('summary').textContent));
});

test('a value is followed from a load of its variable to its register', () => {
    showPass('lowering');
    click(operandIn('#stage', /icmp/, 1));
    const [, heir, virtual, real] = story().match(/divergent.*mem2reg it gives way to (%\d+).*gets (%v\d+).*puts it in (v\d+)/);
    find('#stage .strong', new RegExp(`${heir} = add i32`));
    assertEqual(texts('#source .strong .gutter'), ['8', '9']);
    assertEqual(texts('#source .picked'), ['+', 'i']);
    click(find('#story button', /^select$/));
    find('#stage .strong', new RegExp(`${virtual} = v_add_nc_u32`));
    assertEqual(texts('#assembly .strong .text').map((text) => text.split(',')[0]), [`v_add_nc_u32_e32 ${real}`]);
    assert(texts('#assembly .picked').every((text) => text === real));
    assert(find('#assembly .row', /v_cmp/).querySelector('.picked') && one('#registers .chosen').getAttribute('d'));
    assert(!find('#assembly .row', /global_store/).querySelector('.picked'), 'the register holds another value by then');
});

test('a register leads back to its value', () => {
    showPass('divergence');
    click(operandIn('#assembly', /global_store/, 1));
    assertEqual(texts('#stage .strong .text').map((text) => text.split(' ')[2]), ['fma']);
    showPass('lowering');
    find('#stage .strong', /fadd f32/);
    click(operandIn('#assembly', /s_load_b/, 0));
    assert(/this holds %0, %1, %2, %3/.test(story()), story());
});

test('a live range leads to its value', () => {
    press('Escape');
    click(operandIn('#assembly', /v_add_nc_u32/, 0));
    const told = story(), bar = one('#registers .chosen').getBoundingClientRect();
    press('Escape');
    clickAt(bar.left + bar.width / 2, bar.top + bar.height / 2, 'mousemove');
    assert(/^\d live, %v\d+ in v\d+: /.test(one('.caption').textContent), one('.caption').textContent);
    clickAt(bar.left + bar.width / 2, bar.top + bar.height / 2);
    assertEqual(story(), told);
    click(find('#registers button', /scalar/));
    find('#registers text', /^s0$/);
});

test('uniform and divergent values have the colours of the legend', () => {
    showPass('lowering');
    const colour = (node) => getComputedStyle(node).color;
    assertEqual(colour(operandIn('#stage', /block_id/, 0)), colour(one('#legend .uniform')));
    assertEqual(colour(operandIn('#stage', /thread_id/, 0)), colour(one('#legend .divergent')));
    assert(colour(one('#legend .uniform')) !== colour(one('#legend .divergent')));
    assertEqual([all('#graph .block').length, all('#graph .edge').length, all('#graph .edge.divergent').length], [3, 3, 2]);
});

test('an instruction shows its fields', () => {
    click(find('#assembly .row', /s_endpgm/));
    assertEqual(all('#bits .field').map((field) => [...field.children].map((part) => part.textContent).join(' ')),
        ['format 101111111 SOPP', 'op 0110000 s_endpgm', 'simm16 0000000000000000 0']);
    click(one('#assembly .enlarge'));
    assertEqual(find('#assembly .row', /s_endpgm/).querySelector('.hex').textContent, 'bfb00000');
    press('Escape');
    assert(!one('.enlarged'));
});

test('inlined code belongs to its own line and to that of the call', () => {
    for (const line of [/return x \+ x/, /y\[i\] = a/]) {
        click(find('#source .row', line));
        assertEqual(find('#assembly .strong', /v_add_f32/).title, 'line 3 in twice, inlined at line 10');
    }
});

test("library code belongs to the user's line", () => {
    chooseFunction(find('option', /total/));
    click(find('#source .row', /__shfl_xor_sync/));
    assert(/\.h:\d+ in \w+, inlined at line 18$/.test(find('#assembly .strong', /v_xor/).title));
    assertEqual(find('#assembly .row', /atomic_max/).querySelector('.gutter').textContent, '19');
    assert(all('#graph .edge.back').length === 1 && all('#graph .edge.uniform').length === 2);
});

test('a function without code says why', () => {
    chooseFunction(find('option', /twice/));
    find('#stage .row', /fadd/);
    find('#assembly .notice', /inlined/);
    click(operandIn('#stage', /fadd/, 0));
    assert(/made by lowering for line 3/.test(story()), story());
});
