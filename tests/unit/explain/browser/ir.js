test('IR can be the input, whatever its symbols hold', () => {
    assertEqual(texts('option'), ['<\/script>\\x0a']);
    find('#tokens .notice', /IR/);
    click(find('#source .row', /store/));
    find('#assembly .strong', /global_store_b32/);
});
