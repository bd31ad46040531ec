# The random kernel generator. Included by the top Makefile.
HOST_THREADS := $(call objects,tests/random/host/main.c)
test-programs: $(BUILD)/tests/random/hunt

GENERATOR := $(call objects,$(filter-out %/hunt.c %/test_shrink.c,$(wildcard tests/random/*.c)))
$(BUILD)/tests/random/hunt $(BUILD)/tests/random/test_shrink: $(BUILD)/%: $(BUILD)/obj/%.o \
    $(GENERATOR) $(TEST_SUPPORT) $(INTERNAL) | $(HOST_THREADS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# It is linked with each kernel, so it takes none of $(CFLAGS), which may name a sanitizer.
$(HOST_THREADS): tests/random/host/main.c tests/random/host/cuda.h
	@mkdir -p $(@D)
	$(CC) $(STRICT) $(INCLUDES) -O2 -c $< -o $@

.PHONY: test-planted
test-planted: all $(BUILD)/tests/random/hunt $(BUILD)/tests/cases/run_case
	@BUILD=$(BUILD) CC='$(CC)' sh tests/planted/run.sh '$(ONLY)'
