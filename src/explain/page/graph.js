// The control-flow graph of the stage in view, drawn in layers from the top down.

const BLOCK = {width: 116, height: 32, gap: 18}, LAYER_HEIGHT = 54, WAYPOINT_WIDTH = 2, GRAPH_MARGIN = 10;
// Past this many, long edges are drawn straight, since their waypoints could grow with the square of the blocks.
const MOST_WAYPOINTS = 20000;
// A larger graph is drawn only on request, so that it does not slow every step through the passes.
const MOST_BLOCKS = 600;

function targetsOf(block, following) {
    const last = block.rows[block.rows.length - 1];
    if (last.language !== 'assembly')
        return (last.language === 'ir' ? last : block.rows[0]).text.split(' -> ')[1]?.split(', ') ?? [];
    const target = last.text.match(/^s_c?branch\w* (\S+)$/)?.[1];
    return [target, !/^s_(branch|endpgm|setpc)/.test(last.text) && following?.name];
}

// Whether lanes may disagree about where to go next.
function branchColour(block) {
    const last = block.rows[block.rows.length - 1];
    if (last.language === 'ir')
        return page.fn.colourOf(operandsOf(last)[0]?.text ?? '');
    return block.rows.slice(-3).some((row) => /^branch |^s_cbranch_exec/.test(row.text)) ? 'divergent' : 'uniform';
}

function findBlocks(rows) {
    const blocks = [];
    let hasBranched = false;
    for (const row of rows.filter((one) => !one.isSignature)) {
        if (row.isLabel || hasBranched) {
            const isEntry = !blocks.length && row.language === 'assembly';
            const name = isEntry ? 'entry' : row.isLabel ? row.text.split(':')[0] : `(${blocks.length})`;
            blocks.push({name, rows: [], width: BLOCK.width, above: [], below: []});
        }
        blocks[blocks.length - 1].rows.push(row);
        hasBranched = row.language === 'assembly' && /^s_c?branch/.test(row.text);
    }
    const named = new Map(blocks.map((block) => [block.name, block]));
    blocks.forEach((block, i) => {
        block.successors = [...new Set(targetsOf(block, blocks[i + 1]))].map((name) => named.get(name)).filter(Boolean);
        block.colour = block.successors.length > 1 ? branchColour(block) : '';
    });
    return blocks;
}

// Gives each block an `order` in which only the edges that close cycles lead backwards, and a `layer`.
function assignLayers(blocks) {
    let next = blocks.length;
    const seen = new Set();
    for (const root of blocks) {
        for (const path = seen.has(root) ? [] : [root]; path.length;) {
            const block = path[path.length - 1];
            seen.add(block);
            const unseen = block.successors.findLast((successor) => !seen.has(successor));
            if (unseen)
                path.push(unseen);
            else
                Object.assign(path.pop(), {order: --next, layer: 0});
        }
    }
    for (const block of [...blocks].sort((a, b) => a.order - b.order))
        for (const successor of block.successors)
            if (successor.order > block.order)
                successor.layer = Math.max(successor.layer, block.layer + 1);
}

// An edge gets a waypoint in each layer that it crosses. One that meets another on its way down to the same block ends
// there, joined to it.
function routeEdges(blocks, layers) {
    const waypoints = new Map();
    return blocks.flatMap((from) => from.successors.map((to) => {
        const isBack = to.order <= from.order, [top, bottom] = isBack ? [to, from] : [from, to], route = [top];
        let joined;
        for (let layer = top.layer + 1; layer < bottom.layer && waypoints.size < MOST_WAYPOINTS; layer++) {
            const id = `${layer} ${to.order} ${isBack && from.order}`;
            if ((joined = waypoints.get(id)))
                break;
            waypoints.set(id, {layer, width: WAYPOINT_WIDTH, above: [], below: [], lean: isBack ? 1 : -1});
            layers[layer].push(waypoints.get(id));
            route.push(waypoints.get(id));
        }
        route.push(joined ?? bottom);
        for (let i = 1; from !== to && i < route.length; i++) {
            route[i].above.push(route[i - 1]);
            route[i - 1].below.push(route[i]);
        }
        return {route, isBack, colour: from.colour};
    }));
}

// Puts the nodes as near to their wishes as their order and widths allow, by merging runs that would overlap.
function spread(layer) {
    const runs = [];
    let offset = 0;
    layer.forEach((node, i) => {
        node.offset = offset += i ? (layer[i - 1].width + node.width) / 2 + BLOCK.gap : 0;
        const weight = node.rows ? 4 : 1, run = {end: i + 1, weight, sum: weight * (node.wish - offset)};
        while (runs.length && runs[runs.length - 1].sum / runs[runs.length - 1].weight > run.sum / run.weight) {
            const left = runs.pop();
            run.sum += left.sum;
            run.weight += left.weight;
        }
        runs.push(run);
    });
    let i = 0;
    for (const run of runs)
        for (; i < run.end; i++)
            layer[i].x = run.sum / run.weight + layer[i].offset;
}

// Each node wishes to be in line with its neighbours. The first sweep also settles the order within each layer.
function placeNodes(layers) {
    const pull = (node) => node.rows ? 4 : 1;
    for (let sweep = 0; sweep < 7; sweep++) {
        for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
            for (const node of layer) {
                const neighbours = node[sweep % 2 ? 'below' : 'above'].filter((other) => other.x !== undefined);
                const weight = neighbours.reduce((sum, other) => sum + pull(other), 0);
                node.wish = weight ? neighbours.reduce((sum, other) => sum + pull(other) * other.x, 0) / weight : node.x ?? 0;
            }
            if (!sweep)
                layer.sort((a, b) => a.wish + (a.lean ?? 0) - b.wish - (b.lean ?? 0));
            spread(layer);
        }
    }
}

const topOf = (node) => GRAPH_MARGIN + node.layer * LAYER_HEIGHT;

function drawEdge({route, isBack, colour}) {
    const top = route[0], bottom = route[route.length - 1], reach = BLOCK.width * 0.3;
    const port = (node, other) => {
        if (!node.rows)
            return node.x;
        if (!isBack)
            return node.x + Math.max(-reach, Math.min(reach, (other.x - node.x) / 3));
        // A back edge keeps to the outside, where it crosses least.
        const isLeft = other.rows ? bottom.x < top.x - reach : other.x < node.x;
        return node.x + 1.4 * (isLeft ? -reach : reach);
    };
    let line = '', arrow;
    if (top === bottom) {
        line = `M${top.x + BLOCK.width / 2} ${topOf(top) + 23}c22 6 22 -22 5 -16`;
        arrow = `M${top.x + BLOCK.width / 2} ${topOf(top) + 8}l6 -5l1 7z`;
    } else {
        for (let i = 1; i < route.length; i++) {
            const x0 = port(route[i - 1], route[i]), y0 = topOf(route[i - 1]) + BLOCK.height;
            const x1 = port(route[i], route[i - 1]), y1 = topOf(route[i]), middle = (y0 + y1) / 2;
            line += `${i > 1 ? 'L' : 'M'}${x0} ${y0}C${x0} ${middle + 2} ${x1} ${middle - 5} ${x1} ${y1}`;
        }
        arrow = isBack ? `M${port(top, route[1])} ${topOf(top) + BLOCK.height}l3.5 6h-7z` :
                         `M${port(bottom, route[route.length - 2])} ${topOf(bottom)}l3.5 -6h-7z`;
    }
    return svg('g', {class: classes('edge', colour, isBack && 'back')}, svg('path', {d: line}),
        bottom.rows && svg('path', {class: 'arrow', d: arrow}));
}

// By the function's own lines, so what was inlined counts for the line of its call.
function describeLines(rows) {
    const numbers = rows.flatMap((row) => row.place.spots.slice(-1)).map((spot) => sourceLines[spot.line].number)
        .sort((a, b) => a - b);
    const first = numbers[0], last = numbers[numbers.length - 1];
    return !first ? '' : first === last ? `line ${first}` : `lines ${first}\u2013${last}`;
}

function drawBlock(block) {
    const size = block.rows.filter((row) => !row.isLabel).length, top = topOf(block), left = block.x - BLOCK.width / 2;
    block.element = svg('g', {class: classes('block', block.colour), click: () => page.graph.visit(block)},
        svg('title', {}, `${counted(size, 'instruction')}${block.colour ? `, ending in a ${block.colour} branch` : ''}`),
        svg('rect', {x: left, y: top, width: BLOCK.width, height: BLOCK.height, rx: 4}),
        svg('text', {x: left + 6, y: top + 13, 'font-weight': 'bold'}, legible(block.name)),
        svg('text', {class: 'faint', x: left + BLOCK.width - 6, y: top + 13, 'text-anchor': 'end'}, `${size} instr.`),
        svg('text', {class: 'faint', x: left + 6, y: top + 27}, describeLines(block.rows)));
    return block.element;
}

class Graph {
    constructor() {
        this.picture = document.querySelector('#graph .picture');
        this.picture.addEventListener('keydown', (event) => this.onKey(event));
    }

    onKey(event) {
        const step = {ArrowUp: -1, ArrowDown: 1}[event.key], next = this.blocks[this.blocks.indexOf(this.visited) + step];
        if (hasModifier(event) || !next?.element)
            return;
        event.preventDefault();
        this.visit(next);
    }

    // Shows the block's code.
    visit(block) {
        this.visited?.element.classList.remove('visited');
        (this.visited = block).element.classList.add('visited');
        this.reveal(block);
        page.lists.stage.reveal(page.lists.stage.items.findIndex(({row}) => row === block.rows[0]));
    }

    show(rows) {
        if (rows === this.rows)
            return;
        this.rows = rows;
        this.blocks = findBlocks(rows);
        if (this.blocks.length <= MOST_BLOCKS)
            return this.draw();
        const click = () => {
            this.draw();
            this.update();
        };
        setChildren(this.picture, html('button', {class: 'notice', click}, `Click to draw ${counted(this.blocks.length, 'block')}.`));
    }

    draw() {
        assignLayers(this.blocks);
        const layers = [];
        for (const block of this.blocks)
            (layers[block.layer] ??= []).push(block);
        const edges = routeEdges(this.blocks, layers);
        placeNodes(layers);
        const margin = 2 * GRAPH_MARGIN, nodes = layers.flat();
        const left = nodes.reduce((least, node) => Math.min(least, node.x - node.width / 2), Infinity) - margin;
        const width = nodes.reduce((most, node) => Math.max(most, node.x + node.width / 2), -Infinity) + margin - left;
        const height = (layers.length - 1) * LAYER_HEIGHT + BLOCK.height + margin;
        const style = `width: ${width}px; max-width: max(100%, ${0.85 * width}px)`;
        setChildren(this.picture, svg('svg', {viewBox: `${left} 0 ${width} ${height}`, style},
            edges.map(drawEdge), this.blocks.map(drawBlock)));
    }

    update() {
        const chosen = this.blocks.filter((block) =>
            block.element?.classList.toggle('strong', block.rows.some((row) => page.choice.hasRow(row))));
        if (chosen.length)
            this.reveal(chosen[0]);
    }

    reveal(block) {
        const frame = this.picture.getBoundingClientRect(), box = block.element.getBoundingClientRect();
        if (box.top < frame.top || box.bottom > frame.bottom)
            this.picture.scrollTop += box.top - frame.top - frame.height / 3;
    }
}
