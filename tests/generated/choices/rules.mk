# The generator of choices. Included by the top Makefile.
test-programs: $(BUILD)/tests/generated/choices/hunt

$(BUILD)/tests/generated/choices/hunt: $(call objects,$(wildcard tests/generated/choices/*.c)) $(TEST_SUPPORT) $(INTERNAL)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@
