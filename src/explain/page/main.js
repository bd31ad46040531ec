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
    chooser: new Chooser(),

    // Every change that the user makes comes through here. A run of steps from pass to pass is one step for Back.
    go({about, stage, subject}, isStep = false) {
        if (about)
            this.showFunction(about);
        if (stage)
            this.showStage(stage);
        if (subject)
            this.choose(subject);
        const address = addressOf(this);
        if (address !== location.hash)
            history[isStep && history.state?.isStep ? 'replaceState' : 'pushState']({isStep}, '', address);
    },

    // The button that was pressed may go with the old story, and the code may be out of sight in a small window.
    goFromStory(state) {
        this.go(state);
        if (state.subject)
            byId('story').focus();
        byId('stage').scrollIntoView({block: 'nearest'});
    },

    showAddress() {
        const address = new Address(location.hash), about = address.readFunction() ?? this.chooser.ordered[0];
        if (about !== this.fn?.about)
            this.showFunction(about);
        this.showStage(address.readStage(this.fn) ?? this.fn.stages[0]);
        this.choose(address.readSubject(this.fn));
        if (address.missing.length)
            byId('story').prepend(span('odd', legible(`This page has no ${address.missing.join(', no ')}.`)), ' ');
    },

    showFunction(about) {
        const fn = this.fn = new CompiledFunction(about), line = fn.place.spots[0]?.line ?? 0;
        const firstOnLine = (items) => Math.max(items.findIndex(({place}) => place.spots[0]?.line === line), 0);
        const heading = treeNodes.findIndex(isHeadingOf(about));
        this.choice = new Choice(fn);
        this.chooser.show(about);
        document.title = `${unit.files[0].name}: ${legible(about.label)} \u2013 barracuda`;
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
        revealPass();
    },

    step(direction, isWanted = (stage) => !stage.isIdle) {
        const stages = direction > 0 ? this.fn.stages : [...this.fn.stages].reverse();
        const stage = stages.slice(stages.indexOf(this.stage) + 1).find(isWanted);
        if (stage)
            this.go({stage}, true);
    },

    choose(subject) {
        const {code, encodings} = this.fn, {source, tokens, tree, stage, assembly} = this.lists;
        const choice = this.choice = new Choice(this.fn, subject), main = code.indexOf(choice.mainOf(code));
        // The second half of a dual issue has its bits in the first.
        this.focus = main < 0 ? undefined : code[encodings.has(code[main].key) ? main : main - 1];
        if (subject.live)
            this.registers.show(subject.live[0]);
        setChildren(byId('story'), tellStory(choice));
        byId('story').scrollTop = 0;
        drawBits();
        [source, tokens, tree].forEach((list) => list.update());
        const rows = stage.items.map(({row}) => row);
        stage.update(rows.indexOf(choice.mainOf(rows)));
        assembly.update(main);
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
        for (const other of document.querySelectorAll('section'))
            other.inert = Boolean(section) && section !== before && other !== section;
        this.redraw();
    },
};

function onKey(event) {
    const {key, target} = event, section = target.closest('section');
    if (hasModifier(event) || event.defaultPrevented)
        return;
    if (target.matches('input')) {
        if (key !== 'Escape' && key !== 'ArrowDown')
            return;
        (section?.querySelector('.scroller, nav .current') ?? byId('functions')).focus();
    } else if (key === '/') {
        (section?.querySelector('input') ?? document.querySelector('header input')).focus();
    } else if (key === 'Escape' && document.querySelector('.enlarged')) {
        page.enlarge();
    } else if (key === 'Escape') {
        page.go({subject: {}});
    } else if (key === 'ArrowRight' || key === 'ArrowLeft') {
        page.step(key === 'ArrowRight' ? 1 : -1);
    } else {
        return;
    }
    event.preventDefault();
}

function start() {
    document.title = `${unit.files[0].name} \u2013 barracuda`;
    if (!unit.functions.length) {
        document.querySelector('main').hidden = byId('functions').hidden = page.chooser.search.hidden = true;
        return setChildren(byId('story'), `${unit.files[0].name} has no kernel, so there is nothing to show.`);
    }
    for (const section of document.querySelectorAll('section:not(#passes, #bits)'))
        section.querySelector('h2').append(html('button',
            {class: 'enlarge', title: 'Enlarge or restore', 'aria-label': 'Enlarge or restore', click: () => page.enlarge(section)}, '\u2922'));
    document.querySelector('#passes h2').append(passSearch);
    document.querySelector('nav').addEventListener('keydown', onKeyInPasses);
    findComments();
    document.addEventListener('keydown', onKey);
    window.addEventListener('resize', () => page.redraw());
    window.addEventListener('popstate', () => page.showAddress());
    page.showAddress();
}

start();
