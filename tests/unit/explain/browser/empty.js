test('a file without kernels says so', () => {
    assertEqual(byId('story').textContent, 'empty.cu has no kernel, so there is nothing to show.');
});
