// The page of program.cu, as a reader would use it.

const settled = () => new Promise((resolve) => setTimeout(resolve, 50));
const pressOnFocus = (key) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
const shown = () => one('#verdict h2').textContent;
const testHere = (name, body) => test(`${name}, ${innerWidth} pixels wide`, body);
const shade = (row) => parseInt(row.style.getPropertyValue('--shade'));

function checkSlowest() {
    assertEqual(texts('#kernels .name'), ['scale', 'scatter', 'trap']);
    assertEqual([shown(), one('#kernels [aria-current] .name').textContent], ['scatter', 'scatter']);
    assert(/modelled, and unvalidated/.test(one('#warning').textContent));
    assert(/Radeon RX 7900 XTX/.test(one('#time').textContent));
    assert(/^Limited by bandwidth/.test(one('#limit').textContent) && /neighbouring/.test(one('#advice').textContent));
    const [darkest] = all('tr.line').sort((a, b) => shade(b) - shade(a));
    assert(/out\[i \* 32/.test(darkest.textContent) && shade(darkest) > 4 * shade(find('tr.line', /int i =/)));
}

function checkLayout() {
    assert(document.documentElement.scrollWidth <= innerWidth, 'the page scrolls sideways');
    for (const selector of ['#kernels', '#limit', '#advice'])
        assert(one(selector).getBoundingClientRect().bottom <= innerHeight, `${selector} is out of sight`);
    for (const node of all('main :not(svg *)'))
        assert(parseFloat(getComputedStyle(node).fontSize) >= 12, `${node.tagName} is small`);
}

// Each thread does 8 operations for the 8 bytes that it moves.
function checkRoofline() {
    one('[value=float_operations]').click();
    assertEqual(texts('#roofline a text'), ['1']);
    assert(/does 1 FLOP a byte/.test(one('#roofline .notice').textContent));
    const centre = one('#roofline circle'), [x, y] = [centre.cx.baseVal.value, centre.cy.baseVal.value];
    assert(Math.abs(x - find('#roofline .tick', /^1$/).getAttribute('x')) < 0.01, 'the point is not above its tick');
    const roof = one('#roofline .roof'), along = Array.from({length: 400}, (_, length) => roof.getPointAtLength(length));
    assert(y > along.find((point) => point.x >= x).y, 'the point is above the roof');
    one('[value=operations]').click();
    assertEqual(texts('#roofline a text').sort(), ['1', '2']);
}

async function checkPage() {
    testHere('the page opens at the slowest kernel, with its dearest line darkest', checkSlowest);
    testHere('the verdict is in sight and legible', checkLayout);
    testHere('a stall leads to its line', () => {
        click(one('#stalls button'));
        assert(document.activeElement.matches('tr.line') && /out\[/.test(document.activeElement.textContent));
    });

    one('#kernels [aria-current]').focus();
    pressOnFocus('ArrowUp');
    await settled();
    testHere('an arrow key chooses a kernel, and the list keeps the focus', () =>
        assertEqual([shown(), location.hash, document.activeElement.hash], ['scale', '#kernel-1', '#kernel-1']));
    testHere('the roofline has each kernel in its place', checkRoofline);

    find('#kernels a', /trap/).click();
    await settled();
    testHere('a kernel that faults has no time', () => assert(shown() === 'trap' && /no time/.test(one('#verdict').textContent)));
}
