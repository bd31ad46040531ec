// A scrolling list that has elements only for the rows in view, so that its length costs nothing. It has a cursor for
// the keyboard, and its own search, since the browser's sees only what is drawn.

const ROW_HEIGHT = 18;
// A list this short is drawn whole.
const WHOLE_LIST = 200;
const SPARE_ROWS = 20;
const SIDEWAYS_STEP = 80;

class List {
    // `view` has draw(item, index), which makes a row, textOf(item), isHit(item, index), and subjectOf(item, index,
    // operand), which says what a click on the row or on its operand of that number chooses. If it has isKin(item),
    // that finds the hits where there is no other. If it has indentOf(item), the list scrolls that many pixels to the
    // right to reveal an item. Its `empty` says why there are no items.
    constructor(id, view) {
        Object.assign(this, {id, view, items: [], hits: [], matches: [], cursor: 0});
        const heading = byId(id).querySelector('h2');
        this.rows = html('div', {class: 'rows'});
        this.scroller = html('div', {
            class: 'scroller', tabindex: 0, role: 'listbox', 'aria-label': heading.textContent.trim(),
            'aria-activedescendant': `${id}-cursor`,
            scroll: () => this.follow(),
            keydown: (event) => this.onKey(event),
        }, this.rows);
        this.map = svg('svg', {class: 'map', viewBox: '0 0 1 1000', preserveAspectRatio: 'none'});
        this.counter = html('button', {class: 'hits', hidden: '', title: 'Show the next', click: () => this.showNext()});
        this.search = searchBox('Find', () => this.findFrom(this.cursor, 1), (step) => this.findFrom(this.cursor + step, step));
        byId(id).append(html('div', {class: 'list'}, this.scroller, this.map));
        heading.append(this.counter, this.search);
    }

    // Where several rows are hits, those from `home` on are preferred.
    show(items, home = 0) {
        Object.assign(this, {items, home, cursor: home});
        this.rows.style.height = items.length ? `${items.length * ROW_HEIGHT}px` : '';
        this.scrollTo(home);
        this.scroller.scrollLeft = 0;
        this.findMatches();
    }

    get top() {
        return Math.round(this.scroller.scrollTop / ROW_HEIGHT);
    }

    get length() {
        return Math.floor(this.scroller.clientHeight / ROW_HEIGHT);
    }

    scrollTo(index) {
        this.scroller.scrollTop = index * ROW_HEIGHT;
    }

    isInView(index) {
        return index >= this.top && index < this.top + this.length;
    }

    // A row just out of view comes in at the edge.
    reveal(index) {
        this.cursor = index;
        if (index === this.top + this.length || index === this.top - 1)
            this.scrollTo(Math.min(index, this.top + 1));
        else if (!this.isInView(index))
            this.scrollTo(index - Math.floor(this.length / 3));
        this.draw();
        if (this.view.indentOf)
            this.scroller.scrollLeft = this.view.indentOf(this.items[index]);
    }

    showNext() {
        this.reveal(this.hits.find((index) => index >= this.top + this.length) ?? this.hits[0]);
    }

    indexesOf(isWanted) {
        return [...this.items.keys()].filter((index) => isWanted(this.items[index], index));
    }

    findMatches() {
        this.matches = this.search.isEmpty() ? [] : this.indexesOf((item) => this.search.finds(this.view.textOf(item)));
        this.search.report(-1, this.matches.length);
    }

    // Goes to the nearest match in that direction, and around the end.
    findFrom(start, step) {
        this.findMatches();
        const {matches} = this;
        if (!matches.length)
            return this.draw();
        this.reveal(step > 0 ? matches.find((index) => index >= start) ?? matches[0] :
                               matches.findLast((index) => index <= start) ?? matches.at(-1));
        this.search.report(matches.indexOf(this.cursor), matches.length);
    }

    choose(index, operand) {
        const subject = this.view.subjectOf(this.items[index], index, operand);
        this.cursor = index;
        if (subject)
            page.go({subject});
    }

    onKey(event) {
        if (hasModifier(event) || !this.items.length)
            return;
        const {key, shiftKey} = event, all = this.items.length;
        const move = {ArrowUp: -1, ArrowDown: 1, PageUp: -this.length, PageDown: this.length, Home: -all, End: all}[key];
        const cursor = this.isInView(this.cursor) ? this.cursor : Math.min(this.top, all - 1);
        if (move)
            this.reveal(Math.max(0, Math.min(cursor + move, all - 1)));
        else if (/^(Enter| |[1-9])$/.test(key))
            this.choose(cursor, Number(key) ? key - 1 : undefined);
        else if (shiftKey && /^Arrow(Left|Right)$/.test(key))
            this.scroller.scrollLeft += key === 'ArrowLeft' ? -SIDEWAYS_STEP : SIDEWAYS_STEP;
        else
            return;
        event.preventDefault();
    }

    // After the choice or the items have changed. `main` is the index of the item to show, if one stands out.
    update(main = -1) {
        this.hits = this.indexesOf(this.view.isHit);
        if (!this.hits.length && this.view.isKin)
            this.hits = this.indexesOf(this.view.isKin);
        const marks = new Set(this.hits.map((index) => Math.round(1000 * (index + 0.5) / this.items.length)));
        setChildren(this.map, svg('path', {d: [...marks].map((y) => `M0 ${y}h1`).join('')}));
        this.counter.hidden = !this.hits.length;
        this.counter.textContent = `${this.hits.length} \u2193`;
        if (main >= 0)
            this.reveal(main);
        else if (this.hits.length && !this.hits.some((index) => this.isInView(index)))
            this.reveal(this.hits.find((index) => index >= this.home) ?? this.hits[0]);
        else
            this.draw();
    }

    follow() {
        if (Math.max(this.top - 1, 0) < this.first || Math.min(this.top + this.length + 2, this.items.length) > this.end)
            this.draw();
    }

    drawItem(item, index) {
        const row = this.view.draw(item, index);
        row.classList.toggle('found', this.matches.length > 0 && this.search.finds(this.view.textOf(item)));
        row.classList.toggle('cursor', index === this.cursor);
        return fill(row, {
            role: 'option',
            id: index === this.cursor ? `${this.id}-cursor` : undefined,
            click: ({target}) => this.choose(index, target.closest('.operand')?.dataset.number),
        }, []);
    }

    draw() {
        const isWhole = this.items.length <= WHOLE_LIST;
        this.first = isWhole ? 0 : Math.max(this.top - SPARE_ROWS, 0);
        this.end = isWhole ? Infinity : this.top + this.length + SPARE_ROWS;
        const rows = this.items.slice(this.first, this.end).map((item, i) => this.drawItem(item, this.first + i));
        this.rows.style.paddingTop = `${this.first * ROW_HEIGHT}px`;
        this.rows.classList.toggle('rows', rows.length > 0);
        setChildren(this.rows, rows.length ? rows : notice(this.view.empty));
    }
}
