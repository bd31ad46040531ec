// Markup in the source and in its file's name stays text.

async function checkPage() {
    test('hostile text stays text in the profile', () => {
        assert(typeof breached === 'undefined' && !one('img') && all('script').length === 3);
        assertEqual(texts('th.file'), ['<img src=x onerror=breached=1>"\'&amp;<\x21--\\xff.cu']);
        assertEqual(texts('td.source'),
            ['__global__ void k(int *p) { *p = 1; } // <\/script><script>breached=1<\/script> <\x21-- \\xff \\x1b \\u202e \u00e9']);
    });
}
