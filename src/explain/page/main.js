// The state of the page, and what each change to it redraws.

function describeResources({resources, bytes}) {
    const parts = [unit.processor];
    if (bytes)
        parts.push(`${counted(bytes, 'byte')} of code`);
    if (resources)
        parts.push(counted(resources.vgprs, 'VGPR'), counted(resources.sgprs, 'SGPR'),
            resources.shared && `${resources.shared} B shared`, resources.scratch && `${resources.scratch} B scratch`,
            `registers for ${resources.waves} of ${resources.mostWaves} waves`);
    return parts.filter(Boolean).join(' \u00b7 ');
}

const page = {
    // Set by showFunction: fn, costs, highestCost, stage, choice, and focus, the instruction whose bits show.
    lists: {
        source: new List('source', sourceView),
        tokens: new List('tokens', tokenView),
        tree: new List('tree', treeView),
        stage: new List('stage', stageView),
        assembly: new List('assembly', assemblyView),
    },
    graph: new Graph(),
    registers: new RegisterChart(),

    showFunction(about) {
        const fn = this.fn = new CompiledFunction(about), line = fn.place.spots[0]?.line ?? 0;
        const firstOnLine = (items) => Math.max(items.findIndex(({place}) => place.spots[0]?.line === line), 0);
        const heading = treeNodes.findIndex(({place, text}) => place === fn.place && text.includes(` ${fn.name}(`));
        this.choice = new Choice(fn);
        this.focus = fn.code.find((row) => fn.encodings.has(row.key));
        this.countCosts();
        byId('resources').textContent = describeResources(about);
        this.lists.source.show(sourceLines, Math.max(line - 2, 0));
        this.lists.tokens.show(tokens, firstOnLine(tokens));
        this.lists.tree.show(treeNodes, heading < 0 ? firstOnLine(treeNodes) : heading);
        this.lists.assembly.show(fn.code);
        this.registers.show(this.registers.bank);
        this.showStage(fn.stages[0]);
        this.choose({});
    },

    countCosts() {
        this.costs = new Map();
        this.highestCost = 1;
        for (const row of this.fn.code) {
            for (const line of new Set(row.place.spots.map((spot) => spot.line))) {
                this.costs.set(line, (this.costs.get(line) ?? 0) + 1);
                this.highestCost = Math.max(this.highestCost, this.costs.get(line));
            }
        }
    },

    // Shows the choice if the stage has it, and otherwise the first change.
    showStage(stage) {
        const list = this.lists.stage, entries = stage.entries ?? unmarked(stage.rows), top = list.top;
        this.stage = stage;
        byId('stage-name').textContent = stage.pass.name + (stage.pass.within && `, run by ${stage.pass.within}`);
        setChildren(byId('summary'), stage.pass.summary, html('b', {}, describeChanges(stage)));
        list.show(entries);
        list.scrollTo(stage.previous ? top : 0);
        const isAffected = affectsChoice(stage);
        const change = entries.findIndex(({row, mark}) => mark && (!isAffected || this.choice.hasRow(row)));
        if (change >= 0)
            list.reveal(change);
        list.update();
        this.graph.show(stage.rows);
        this.graph.update();
        drawPasses();
        document.querySelector('nav .current').scrollIntoView({block: 'nearest'});
    },

    step(direction) {
        const stages = direction > 0 ? this.fn.stages : [...this.fn.stages].reverse();
        const next = stages.slice(stages.indexOf(this.stage) + 1).find((stage) => !stage.isIdle);
        if (next)
            this.showStage(next);
    },

    // `clicked` is the row that the click was in, if any.
    choose(subject, clicked) {
        const {code, encodings} = this.fn;
        this.choice = new Choice(this.fn, subject);
        let index = code.findIndex((row) => row.key === clicked?.key && !row.isLabel);
        if (index < 0)
            index = code.findIndex((row) => !row.isLabel && this.choice.hasRow(row));
        if (index >= 0)
            this.focus = code[encodings.has(code[index].key) ? index : index - 1];
        setChildren(byId('story'), tellStory(subject));
        drawBits();
        Object.values(this.lists).forEach((list) => list.update());
        this.graph.update();
        this.registers.draw();
        drawPasses();
    },

    redraw() {
        Object.values(this.lists).forEach((list) => list.draw());
        this.registers.draw();
    },

    // With no section, it only restores the one that is enlarged.
    enlarge(section) {
        const before = document.querySelector('.enlarged');
        before?.classList.remove('enlarged');
        if (section !== before)
            section?.classList.add('enlarged');
        this.redraw();
    },
};

function onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
        return;
    if (event.key === 'Escape' && document.querySelector('.enlarged')) {
        page.enlarge();
    } else if (event.key === 'Escape') {
        page.choose({});
    } else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') {
        event.preventDefault();
        page.step(event.key === 'ArrowRight' ? 1 : -1);
    }
}

function fillChooser() {
    const groups = {
        'Kernels': (about) => about.resources,
        'Functions that are called': (about) => about.bytes && !about.resources,
        'Functions that were inlined or unused': (about) => !about.bytes,
    };
    setChildren(byId('functions'), Object.entries(groups).map(([label, belongs]) => {
        const options = unit.functions.map((about, i) => belongs(about) && html('option', {value: i}, legible(about.name)));
        return options.some(Boolean) && html('optgroup', {label}, options);
    }));
    byId('functions').selectedIndex = 0;
}

function start() {
    document.title = `${unit.files[0].name} \u2013 barracuda`;
    if (!unit.functions.length) {
        document.querySelector('main').hidden = byId('functions').hidden = true;
        return setChildren(byId('story'), `${unit.files[0].name} has no kernel, so there is nothing to show.`);
    }
    const showChosen = () => page.showFunction(unit.functions[byId('functions').value]);
    for (const section of document.querySelectorAll('section:not(#passes, #bits)'))
        section.querySelector('h2').append(
            html('button', {class: 'enlarge', title: 'Enlarge or restore', click: () => page.enlarge(section)}, '\u2922'));
    findComments();
    fillChooser();
    byId('functions').addEventListener('change', showChosen);
    document.addEventListener('keydown', onKey);
    window.addEventListener('resize', () => page.redraw());
    showChosen();
}

start();
