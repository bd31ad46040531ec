// In a small or a zoomed window.

test(`at a width of ${innerWidth}, nothing is cut off, and no text is tiny`, () => {
    click(find('#source .row', /y\[i\] = a/));
    const {scrollWidth, scrollHeight} = document.documentElement;
    assert(scrollWidth <= innerWidth && scrollHeight <= innerHeight && one('main').scrollWidth <= one('main').clientWidth);
    assert(isInSight(one('#source .strong')) && isInSight(one('#assembly .focus')));
    for (const node of all('header *, aside *, main *').filter((one) => !one.children.length && one.textContent))
        assert(parseFloat(getComputedStyle(node).fontSize) >= 11, node.outerHTML);
    for (const section of all('section')) {
        const heading = section.querySelector('h2');
        assert(heading.scrollWidth <= heading.clientWidth && section.clientHeight > 120, section.id);
    }
    for (const id of ['source', 'stage', 'assembly'])
        assert(page.lists[id].length >= 5 && page.lists[id].scroller.clientWidth >= 300, id);
});
