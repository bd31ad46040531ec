// A scrolling list that has elements only for the rows in view, so that its length costs nothing.

const ROW_HEIGHT = 17;
// A list this short is drawn whole, so that the browser's search finds all of it.
const WHOLE_LIST = 200;
const SPARE_ROWS = 20;

class List {
    // `view` has draw(item, index), which makes a row, and isHit(item, index). If it has isKin(item), that finds the
    // hits where there is no other. If it has indentOf(item), the list scrolls that many pixels to the right to
    // reveal an item. Its `empty` says why there are no items.
    constructor(id, view) {
        this.view = view;
        this.items = [];
        this.hits = [];
        this.rows = html('div', {class: 'rows'});
        this.scroller = html('div', {class: 'scroller', tabindex: 0, scroll: () => this.follow()}, this.rows);
        this.map = svg('svg', {class: 'map', viewBox: '0 0 1 1000', preserveAspectRatio: 'none'});
        this.counter = html('button', {class: 'hits', hidden: '', title: 'Show the next', click: () => this.showNext()});
        byId(id).append(html('div', {class: 'list'}, this.scroller, this.map));
        byId(id).querySelector('h2').append(this.counter);
    }

    // Where several rows are hits, those from `home` on are preferred.
    show(items, home = 0) {
        Object.assign(this, {items, home});
        this.rows.style.height = items.length ? `${items.length * ROW_HEIGHT}px` : '';
        this.scrollTo(home);
        this.scroller.scrollLeft = 0;
    }

    get top() {
        return Math.floor(this.scroller.scrollTop / ROW_HEIGHT);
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

    reveal(index) {
        if (!this.isInView(index))
            this.scrollTo(index - Math.floor(this.length / 4));
        this.draw();
        if (this.view.indentOf)
            this.scroller.scrollLeft = this.view.indentOf(this.items[index]);
    }

    showNext() {
        this.reveal(this.hits.find((index) => index >= this.top + this.length) ?? this.hits[0]);
    }

    // After the choice or the items have changed.
    update() {
        const find = (isWanted) => [...this.items.keys()].filter((index) => isWanted(this.items[index], index));
        this.hits = find(this.view.isHit);
        if (!this.hits.length && this.view.isKin)
            this.hits = find(this.view.isKin);
        const marks = new Set(this.hits.map((index) => Math.round(1000 * (index + 0.5) / this.items.length)));
        setChildren(this.map, svg('path', {d: [...marks].map((y) => `M0 ${y}h1`).join('')}));
        this.counter.hidden = !this.hits.length;
        this.counter.textContent = `${this.hits.length} \u2193`;
        if (this.hits.length && !this.hits.some((index) => this.isInView(index)))
            this.reveal(this.hits.find((index) => index >= this.home) ?? this.hits[0]);
        else
            this.draw();
    }

    follow() {
        if (this.top < this.first || Math.min(this.top + this.length + 2, this.items.length) > this.end)
            this.draw();
    }

    draw() {
        const isWhole = this.items.length <= WHOLE_LIST;
        this.first = isWhole ? 0 : Math.max(this.top - SPARE_ROWS, 0);
        this.end = isWhole ? Infinity : this.top + this.length + SPARE_ROWS;
        const rows = this.items.slice(this.first, this.end).map((item, i) => this.view.draw(item, this.first + i));
        this.rows.style.paddingTop = `${this.first * ROW_HEIGHT}px`;
        this.rows.classList.toggle('rows', rows.length > 0);
        setChildren(this.rows, rows.length ? rows : notice(this.view.empty));
    }
}
