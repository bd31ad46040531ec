// Reads the profiles that follow the page, and shows the kernel that the address names, or else the slowest.

const kernels = [];
const nanoseconds = (kernel) => kernel.time?.nanoseconds ?? 0;
const slowestKernel = () => kernels.reduce((slowest, kernel) => nanoseconds(kernel) > nanoseconds(slowest) ? kernel : slowest);
const chosenKernel = () => kernels.find((kernel) => kernelLink(kernel) === location.hash) ?? slowestKernel();

function showRoofline() {
    const kernel = chosenKernel(), measure = byId('measures').querySelector(':checked').value;
    setChildren(byId('roofline'), kernel.time ? drawRoofline(kernels, kernel, measure) : notice('This kernel has no time.'));
}

// The list is not drawn again, so it keeps the focus.
function showKernel() {
    const kernel = chosenKernel();
    byId('kernels').querySelector('[aria-current]')?.removeAttribute('aria-current');
    byId('kernels').children[kernel.number - 1].setAttribute('aria-current', 'true');
    setChildren(byId('verdict'), drawVerdict(kernel));
    setChildren(byId('shares'), drawShares(kernel));
    setChildren(byId('source'), drawSource(kernel));
    showRoofline();
}

// The arrow keys move through the list, and choose as they go.
function moveInList(event) {
    const link = {ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling}[event.key];
    if (!link?.matches('a'))
        return;
    event.preventDefault();
    link.focus();
    location.replace(link.hash);
}

function start() {
    for (const element of document.querySelectorAll('script[type="application/json"]')) {
        const profile = JSON.parse(element.textContent);
        byId('warning').textContent = profile.note;
        for (const kernel of profile.kernels)
            kernels.push({...kernel, profile, number: kernels.length + 1});
    }
    if (!kernels.length) {
        setChildren(document.querySelector('main'), notice('No kernel was launched, or the program did not reach its end.'));
        return;
    }
    const longest = nanoseconds(slowestKernel());
    fill(byId('kernels'), {keydown: moveInList}, kernels.map((kernel) =>
        html('a', {...bar(ratio(nanoseconds(kernel), longest)), href: kernelLink(kernel), title: legible(kernel.symbol)},
            span('', `${kernel.number}`), span('name', legibleNodes(kernel.name)),
            span('', kernel.time ? duration(nanoseconds(kernel)) : 'no time'))));
    // Kernels of integers have a few float operations too, to divide.
    const measure = kernels.some(({time}) => time?.float_operations > time?.operations / 16) ? 'float_operations' : 'operations';
    byId('measures').querySelector(`[value=${measure}]`).checked = true;
    byId('measures').addEventListener('change', showRoofline);
    window.addEventListener('hashchange', showKernel);
    showKernel();
}

document.addEventListener('DOMContentLoaded', start);
