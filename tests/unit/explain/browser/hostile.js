// Source and a file name that are full of markup and odd bytes.

test('markup in the source and in its name stays text', () => {
    assert(!('breached' in window) && !one('img, [onload], [onerror]'));
    assertEqual(texts('#source .file'), ['<img src=x onerror=breached=1>"\'&amp;<\!--\\xff\\x0ax.cu']);
    assert(document.title.startsWith('<img src=x'));
    assertEqual(texts('#source .text').slice(0, 3), [
        '// <\/script><script>breached=1<\/script> <\!-- <script> \\xff\\xc0\\xbc \\x01 \\u202e \u00e9\u{1f41f}',
        '/* style */ /* script */ /* <\!-- data --> ]]> &lt; */',
        '#line 70 "<\/script><b>.h"']);
    find('#tokens .row', /"<\/SCRIPT ><svg onload=breached=1>\\"\\\\"/);
    find('#tree .row', /string "<\/SCRIPT >/);
});

test('a place is found after #line and after characters of several bytes', () => {
    click(find('#assembly .row', /global_store/));
    assertEqual([texts('#source .strong .gutter'), texts('#source .picked')], [['4'], ['=']]);
});

test('the content security policy is in force', () => {
    let isRefused = false;
    try {
        eval('0');
    } catch (error) {
        isRefused = error instanceof EvalError;
    }
    assert(isRefused);
});
