// The list of kernels and functions at the top, and the box that narrows it.

const FUNCTION_GROUPS = {
    'Kernels': (about) => about.resources,
    'Functions that are called': (about) => about.bytes && !about.resources,
    'Functions that were inlined or unused': (about) => !about.bytes,
};

const isHeadingOf = (about) => ({place, text}) => place === places[about.place] && text.includes(` ${about.name}(`);

function signatureOf(about) {
    const heading = treeNodes.find(isHeadingOf(about))?.text;
    return heading ? heading.slice(heading.indexOf(` ${about.name}(`) + 1) : about.name;
}

// Overloads get their parameters, and any that are still alike their symbols.
function labelFunctions() {
    for (const lengthen of [signatureOf, (about) => `${about.label} ${about.symbol}`]) {
        const counts = new Map();
        for (const about of unit.functions)
            counts.set(about.label ??= about.name, (counts.get(about.label) ?? 0) + 1);
        for (const about of unit.functions.filter(({label}) => counts.get(label) > 1))
            about.label = lengthen(about);
    }
}

class Chooser {
    constructor() {
        this.select = byId('functions');
        this.search = searchBox('Find a function', () => this.draw(), () => this.chooseNextMatch());
        this.select.after(this.search);
        this.select.addEventListener('change', () => page.go({about: unit.functions[this.select.value]}));
        labelFunctions();
        this.ordered = Object.values(FUNCTION_GROUPS).flatMap((belongs) => unit.functions.filter(belongs));
    }

    show(about) {
        this.shown = about;
        this.draw();
    }

    // The function in view stays in the list, so that the page is never under another's name.
    draw() {
        this.matches = this.ordered.filter((about) => this.search.finds(about.label));
        const listed = new Set([this.shown, ...this.matches]);
        setChildren(this.select, Object.entries(FUNCTION_GROUPS).map(([label, belongs]) => {
            const options = unit.functions.map((about, i) =>
                belongs(about) && listed.has(about) && html('option', {value: i}, legible(about.label)));
            return options.some(Boolean) && html('optgroup', {label}, options);
        }));
        this.select.value = unit.functions.indexOf(this.shown);
        this.search.report(this.matches.indexOf(this.shown), this.matches.length);
    }

    chooseNextMatch() {
        if (this.matches.length)
            page.go({about: this.matches[(this.matches.indexOf(this.shown) + 1) % this.matches.length]});
    }
}
