# Everything is written under $(BUILD), which is laid out like an installation.
BUILD ?= build
CFLAGS ?= -O2
# In a cross build, the command that runs the programs that it makes.
EMULATOR ?=
STRICT := -std=c99 -pedantic -Wall -Wextra -ffp-contract=off
INCLUDES := -D_XOPEN_SOURCE=700 -Isrc -I. -Iinclude
LIBS := -lm -lpthread -ldl

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
sources_in = $(sort $(shell find $(1) -name '*.c'))

MAINS := $(wildcard src/driver/main.c src/tools/*/main.c)
PRODUCT_OBJECTS := $(call objects,$(filter-out $(MAINS),$(call sources_in,src)))
# Programs and tests take what they need from this archive.
INTERNAL := $(BUILD)/obj/internal.a
HEADERS := $(patsubst %,$(BUILD)/%,$(shell find include -type f 2>/dev/null))

.PHONY: all bench coverage test test-gpu test-silent test-programs clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(INTERNAL) $(HEADERS) $(BUILD)/bin/barracuda

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(STRICT) $(INCLUDES) $(CFLAGS) -MMD -MP -c $< -o $@

# The headers that device code sees are indexed, and the index is compiled in.
DEVICE_FOLDERS := $(addprefix include/,barracuda/device/standard cooperative_groups barracuda/small barracuda/device/math)
DEVICE_HEADERS := $(filter-out include/barracuda.h %.txt, \
    $(sort $(wildcard include/*.h include/*.hpp include/nvfunctional include/nvtx3/*.h) $(shell find $(DEVICE_FOLDERS) -type f))) \
    include/barracuda/device/device_runtime.h

$(BUILD)/obj/index-library: $(call objects,$(call sources_in,src/tools/index_headers src/front/pp src/base))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/obj/device_library.c: $(BUILD)/obj/index-library $(shell find include -type f)
	@$(EMULATOR) $< $@ $(DEVICE_HEADERS)

$(BUILD)/obj/device_library.o: $(BUILD)/obj/device_library.c
	$(CC) $(STRICT) $(INCLUDES) $(CFLAGS) -c $< -o $@

$(INTERNAL): $(PRODUCT_OBJECTS) $(BUILD)/obj/device_library.o
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/include/%: include/%
	@mkdir -p $(@D)
	@cp $< $@

# At a fixed address its tables need no relocation, which takes 4% of a kernel's compilation.
$(BUILD)/bin/barracuda: $(call objects,src/driver/main.c) $(INTERNAL)
	@mkdir -p $(@D)
	$(CC) -no-pie $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# Each test_*.c under tests is a program; any other C file under tests/support is shared by them.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(shell find tests -name 'test_*.c'))
TEST_SUPPORT := $(BUILD)/obj/test-support.a

$(TEST_SUPPORT): $(call objects,$(call sources_in,tests/support))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(INTERNAL)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

test-programs: all $(TEST_PROGRAMS)

test: test-programs
	@BUILD=$(BUILD) CC='$(CC)' sh tests/run.sh $(ONLY)

test-silent: test-programs
	@BUILD=$(BUILD) CC='$(CC)' sh tests/product/suite/silent_compiler.sh $(ONLY)

test-gpu: all $(BUILD)/tests/programs/cases/run_case $(BUILD)/tests/generated/random/hunt
	@BUILD=$(BUILD) CC='$(CC)' sh tests/gpu.sh

coverage:
	@BUILD=$(BUILD) sh tests/coverage.sh

# PEER is another compiler's command, with {src} and {out} in place of the files.
bench: all $(BUILD)/tests/unit/sim/bench $(BUILD)/tests/unit/sim/sanitizer/bench $(BUILD)/tests/unit/back/matrix/bench
	@BUILD=$(BUILD) PEER='$(PEER)' sh tests/bench.sh $(or $(FILES),tests/programs/cases/kernel-*.cu)
	@$(BUILD)/bin/barracuda -O2 tests/unit/sim/speed.cu -o $(BUILD)/tests/unit/sim/speed
	@BARRACUDA_DEVICE=sim BARRACUDA_SIM_THREADS=1 $(BUILD)/tests/unit/sim/speed
	@$(BUILD)/bin/barracuda --amdgpu-bin tests/programs/cases/kernel-sgemm-tiled.cu -o $(BUILD)/tests/unit/sim/sgemm.hsaco
	@$(BUILD)/tests/unit/sim/bench $(BUILD)/tests/unit/sim/sgemm.hsaco
	@$(BUILD)/bin/barracuda --amdgpu-bin -lineinfo tests/unit/sim/sanitizer/bench.cu -o $(BUILD)/tests/unit/sim/sanitizer/bench.hsaco
	@$(BUILD)/tests/unit/sim/sanitizer/bench $(BUILD)/tests/unit/sim/sanitizer/bench.hsaco
	@for gpu in gfx1100 gfx1201; do \
	    $(BUILD)/bin/barracuda --amdgpu-bin --$$gpu -Isrc tests/unit/back/matrix/bench.cu -o $(BUILD)/tests/unit/back/matrix/bench.hsaco && \
	    $(BUILD)/tests/unit/back/matrix/bench $(BUILD)/tests/unit/back/matrix/bench.hsaco || exit; done

include src/runtime/rules.mk
include src/libraries/nvml/rules.mk
include src/libraries/nvrtc/rules.mk
include src/libraries/rules.mk
include src/libraries/cufft/rules.mk
include src/explain/rules.mk
include src/driver/install.mk
include tests/unit/runtime/rules.mk
include tests/unit/libraries/rules.mk
include tests/generated/random/rules.mk
include tests/generated/choices/rules.mk
include tests/generated/fuzz/rules.mk
include tests/unit/target/debug/rules.mk

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
