// What all functions share: the source, the places in it, and the passes. page.c writes it.

const unit = readJson('unit');

// The language of each Phase of phase.h.
const LANGUAGES = ['ir', 'ir', 'ir', 'machine', 'assembly'];
const passes = unit.passes.map(([name, phase, phaseTitle, summary, within]) =>
    ({name, phaseTitle, summary, within, language: LANGUAGES[phase]}));

// The lines of all files, each file's after a heading. Everywhere else, a "line" is an index into this.
const sourceLines = [];
for (const file of unit.files) {
    file.name = legible(file.path.slice(file.path.lastIndexOf('/') + 1));
    if (file.text === undefined)
        continue;
    file.heading = sourceLines.length;
    sourceLines.push({file, number: 0, text: file.path});
    file.text.replace(/\n$/, '').split('\n').forEach((text, i) => sourceLines.push({file, number: i + 1, text}));
}

// A place's `spots` are where it shows in the source: itself, unless it is the library's, then the calls around it.
const NOWHERE = {spots: []};
const places = [NOWHERE];
for (const [fileIndex, number, column, callIndex = 0, inlinedFunction] of unit.places) {
    const file = unit.files[fileIndex], call = places[callIndex], line = file.heading + number;
    const own = line < sourceLines.length ? [{line, column, id: `${line}:${column}`}] : [];
    places.push({file, number, call, inlinedFunction, spots: own.concat(call.spots)});
}

const lineNumberOf = (place) => place.spots.length ? String(sourceLines[place.spots[0].line].number) : '';

function describeLine(file, number) {
    return file === unit.files[0] ? `line ${number}` : `${file.name}:${number}`;
}

// Such as "warp.h:20 in __shfl_sync, inlined at line 7". The library's own inner calls are left out.
function describePlace(place) {
    while (place.file.text === undefined && place.call.file && place.call.file.text === undefined)
        place = place.call;
    const here = describeLine(place.file, place.number);
    return place.call.file ? `${here} in ${legible(place.inlinedFunction)}, inlined at ${describePlace(place.call)}` : here;
}
