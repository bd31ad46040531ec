# The fuzz targets. Included by the top Makefile; see tests/generated/fuzz/README.md.
FUZZ_CC ?= clang
FUZZ_CFLAGS ?= -O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all \
    -DWORK_LIMIT_DIVISOR=64
FUZZ_SOURCES := $(filter-out %/libfuzzer.c %/test_targets.c,$(wildcard tests/generated/fuzz/*.c))

$(BUILD)/tests/generated/fuzz/test_targets: $(call objects,tests/generated/fuzz/test_targets.c $(FUZZ_SOURCES)) $(TEST_SUPPORT) $(INTERNAL)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# The code that reads input is built a second time, with the sanitizers and with coverage.
FUZZED := $(call sources_in,$(addprefix src/,base front middle/ir target)) \
    $(addprefix src/host/,assembly.c editor.c lambdas.c outline.c prune.c rewrite.c rules.c stub.c) \
    src/runtime/loader/module.c src/host/relocatable.c
fuzz_objects = $(patsubst %.c,$(BUILD)/obj/fuzz/%.o,$(1))

# Tracing comparisons finds magic numbers. In the front end it would take half of the time, and dictionaries serve.
fuzz_coverage = $(if $(filter src/%,$(1)),-fsanitize=fuzzer-no-link) \
    $(if $(filter $(addprefix src/,base/% front/%),$(1)),-fno-sanitize-coverage=trace-cmp)

$(BUILD)/obj/fuzz/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(STRICT) $(INCLUDES) $(FUZZ_CFLAGS) $(call fuzz_coverage,$<) -MMD -MP -c $< -o $@

$(BUILD)/tests/generated/fuzz/fuzzer: $(call fuzz_objects,tests/generated/fuzz/libfuzzer.c $(FUZZ_SOURCES) $(FUZZED)) $(TEST_SUPPORT) $(INTERNAL)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_CFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

.PHONY: fuzz
fuzz: all $(BUILD)/tests/generated/fuzz/fuzzer
	@BUILD=$(BUILD) sh tests/generated/fuzz/run.sh '$(TARGET)' $(or $(SECONDS),60)
