# The random kernel generator. Included by the top Makefile.
HOST_THREADS := $(call objects,tests/generated/random/host/main.c)
test-programs: $(BUILD)/tests/generated/random/hunt

GENERATOR := $(call objects,$(filter-out %/hunt.c %/test_shrink.c,$(wildcard tests/generated/random/*.c)))
$(BUILD)/tests/generated/random/hunt $(BUILD)/tests/generated/random/test_shrink: $(BUILD)/%: $(BUILD)/obj/%.o \
    $(GENERATOR) $(TEST_SUPPORT) $(INTERNAL) | $(HOST_THREADS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# It is linked with each kernel, so it takes none of $(CFLAGS), which may name a sanitizer.
$(HOST_THREADS): tests/generated/random/host/main.c tests/generated/random/host/cuda.h
	@mkdir -p $(@D)
	$(CC) $(STRICT) $(INCLUDES) -O2 -c $< -o $@

.PHONY: test-planted
test-planted: all $(BUILD)/tests/generated/random/hunt $(BUILD)/tests/programs/cases/run_case
	@BUILD=$(BUILD) CC='$(CC)' sh tests/generated/planted/run.sh '$(ONLY)'
