// Questions that a student asks, at 1280x720. The page is opened by a link into sum_folded.

const openFunction = (name) => chooseFunction(find('option', new RegExp(`^${name}$`)));
const loweredValues = () => page.fn.stages[0].rows.flatMap((row) => row.value ?? []);
const view = () => [one('#functions').selectedOptions[0].text, page.fn.name, byId('stage-name').textContent, story(), page.focus?.text];

function travel(steps) {
    history.go(steps);
    return new Promise((resolve) => window.addEventListener('popstate', resolve, {once: true}));
}

test('a link opens its kernel, pass and line', () => {
    assertEqual(view().slice(0, 3), ['sum_folded', 'sum_folded', 'unroll']);
    find('#source .strong', /tree\[t\] \+= tree\[t \+ gap\]/);
});

test('the counter of an unrolled loop has the value of each iteration', () => {
    showPass('lowering');
    click(operandIn('#stage', /icmp i1 ult/, 2));
    assertEqual(page.choice.lineage.constants.map((text) => Number(text.split(' ').pop())).sort((a, b) => b - a),
        [128, 64, 32, 16, 8, 4, 2, 1]);
    assert(/splits into .*128/.test(story()), story());
});

test('the sum that is shuffled is in the registers that the shuffles read', () => {
    openFunction('sum_shuffled');
    click(operandIn('#stage', /= shuffle/, 1));
    const shuffles = page.fn.code.filter((row) => /dpp|permlane|swizzle|permute/.test(row.text));
    const read = new Set(shuffles.map((row) => operandsOf(row)[1].text));
    assertEqual([shuffles.length, page.choice.lineage.survivors.length], [5, 5]);
    assertEqual(story().match(/puts them in (.*)\./)[1].split(', ').sort(), [...read].sort());
    click(operandIn('#stage', /= atomic/, 0));
    assert(/gets code, but no register/.test(story()), story());
});

test('each value of saxpy leads to a register, or to what took its place', () => {
    openFunction('saxpy');
    assert(loweredValues().length > 30);
    for (const value of loweredValues())
        assert(/puts .* in|ends up in \S/.test(storyOf({value})), storyOf({value}));
    click(operandIn('#stage', /fmul/, 0));
    assert(/In contract it is folded away. The work ends up in %\d+ \(fma\)/.test(story()), story());
    assert(/^v_fma/.test(page.focus.text));
    click(all('#story button').pop());
    find('#stage .strong', /= fma/);
    assert(/puts it in v\d/.test(story()), story());
});

test('a line brings its main instruction into view', () => {
    const mains = [['saxpy', /y\[i\] = a/, /v_fma/], ['saxpy', /if \(i < count/, /v_cmp/], ['sum_shuffled', /atomicAdd/, /atomic_add/]];
    for (const [name, line, instruction] of mains) {
        openFunction(name);
        click(all('#source .row').find((row) => line.test(row.textContent) && row.querySelector('.cost').textContent));
        assert(isInSight(find('#assembly .focus', instruction)));
        find('#bits .title', instruction);
    }
});

test('Bit fields is empty if the choice has no instruction', () => {
    click(find('#source .row', /upper half is folded/));
    find('#bits .notice', /No machine instruction/);
    openFunction('saxpy');
    find('#bits .notice', /Choose/);
});

await test('Back and Forward restore each view, and so does its address alone', async () => {
    const moves = [
        () => openFunction('sum_shuffled'),
        () => showPass('unroll'),
        () => click(operandIn('#assembly', /atomic_add/, 1)),
        () => openFunction('saxpy'),
        () => click(operandIn('#stage', /fadd/, 1)),
        () => click(operandIn('#assembly', /s_load_b/, 0)),
        () => click(byId('peak')),
        () => click(find('#source .row', /y\[i\] = a/)),
    ];
    const seen = moves.map((move) => (move(), view()));
    for (const wanted of seen.slice(0, -1).reverse()) {
        await travel(-1);
        assertEqual(view(), wanted);
    }
    for (const wanted of seen.slice(1)) {
        await travel(1);
        page.fn = undefined;
        page.showAddress();
        assertEqual(view(), wanted);
    }
});

await test('a run of arrow keys is one step for Back', async () => {
    const before = view();
    ['ArrowRight', 'ArrowRight', 'ArrowRight'].forEach((key) => press(key));
    assert(view()[2] !== before[2]);
    await travel(-1);
    assertEqual(view(), before);
});

test('an address that names what is not there says so', () => {
    for (const [hash, told] of [['function=<b>&value=4', 'function <b>.'], ['function=saxpy&pass=x&value=999&line=-1&live=v999&row=x',
        'pass x, no line -1, no value 999, no live v999, no row x.']]) {
        history.replaceState(null, '', `#${hash}`);
        page.showAddress();
        assert(story().startsWith(`This page has no ${told} Click`), story());
    }
});

test('the keyboard reaches rows, operands, passes, blocks and fields', () => {
    one('#assembly .scroller').focus();
    ['End', 'ArrowUp', 'ArrowUp', 'Enter'].forEach((key) => press(key));
    assert(page.focus === page.fn.code.at(-3) && /global_store/.test(page.focus.text));
    press('2');
    assert(/made by contract/.test(story()) && document.activeElement === one('#assembly .scroller'), story());
    one('nav .current').focus();
    press('ArrowDown');
    assert(page.stage === page.fn.stages[1] && document.activeElement === one('nav .current'));
    press('/');
    type('contract');
    press('Enter');
    assertEqual(texts('nav button > span'), ['contract']);
    type('');
    one('#graph .picture').focus();
    ['ArrowDown', 'ArrowDown'].forEach((key) => press(key));
    find('#stage .cursor', /b1:/);
    find('#bits .field', /^op/).focus();
    one('#bits .field:focus').dispatchEvent(new Event('focus'));
    find('#bits .purpose', /^op, bits/);
});

test('overloads are told apart, and found by typing', () => {
    document.activeElement.blur();
    press('/');
    type('clear');
    assertEqual(texts('option'), ['saxpy', 'clear(int *)', 'clear(float *)']);
    ['Enter', 'Enter'].forEach((key) => press(key));
    assertEqual([view()[0], page.fn.symbol], ['clear(float *)', '_Z5clearPf']);
    type('');
});
