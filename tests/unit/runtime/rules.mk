# What the runtime's tests need. Included by the top Makefile.
RUNTIME_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/runtime/test_cuda_*.c) tests/unit/runtime/test_loader.c)
RUNTIME_KERNELS := $(foreach processor,gfx1100 gfx1200,$(BUILD)/tests/unit/runtime/kernels-$(processor).hsaco)

test-programs: $(BUILD)/tests/programs/cases/run_case $(RUNTIME_KERNELS)

$(RUNTIME_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(call objects,tests/unit/runtime/fixture.c tests/unit/runtime/registered.c tests/support/check.c) \
                              $(BUILD)/obj/libcudart_static.o $(TRANSFER_IMAGE) $(BUILD)/obj/loader-parts.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/runtime/kernels-%.hsaco: tests/unit/runtime/kernels.cu $(BUILD)/bin/barracuda $(HEADERS)
	@mkdir -p $(@D)
	$(BUILD)/bin/barracuda --amdgpu-bin --verify --offload-arch=$* $< -o $@

# The stand-in for the kernel's driver. rig/install.sh puts the versions of ROCr in this folder.
ROCR_FOLDER ?= build/rocr
export ROCR_FOLDER
RIG := $(BUILD)/tests/unit/runtime/rig
RIG_FILES := $(RIG)/librig.so $(RIG)/watcher/lib/libhsa-runtime64.so.1
RIG_OBJECTS := $(call objects,$(wildcard tests/unit/runtime/rig/*.c))
ROCR_HEADERS := $(lastword $(wildcard $(ROCR_FOLDER)/*/include))

$(RIG_OBJECTS): STRICT += -fPIC -idirafter $(ROCR_HEADERS)
$(filter-out %/watcher.o,$(RIG_OBJECTS)): STRICT += -fvisibility=hidden

$(RIG)/librig.so: $(filter-out %/watcher.o,$(RIG_OBJECTS)) $(BUILD)/obj/loader-parts.a
$(RIG)/watcher/lib/libhsa-runtime64.so.1: $(filter %/watcher.o,$(RIG_OBJECTS))
$(RIG_FILES):
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ $(LIBS) -o $@

test-programs: $(if $(ROCR_HEADERS),$(RIG_FILES))

.PHONY: test-rocr bench-launch
test-rocr: test-programs
	@BUILD=$(BUILD) CC='$(CC)' sh tests/unit/runtime/rig/matrix.sh $(ONLY)

bench: bench-launch
bench-launch: all $(if $(ROCR_HEADERS),$(RIG_FILES))
	@mkdir -p $(BUILD)/tests/unit/runtime
	@$(BUILD)/bin/barracuda --gfx1100 -O2 tests/unit/runtime/launch_bench.cu -o $(BUILD)/tests/unit/runtime/launch_bench
	@BARRACUDA_DEVICE=sim $(BUILD)/tests/unit/runtime/launch_bench
	@$(if $(ROCR_HEADERS),BUILD=$(BUILD) sh tests/unit/runtime/rig/run.sh -n execution $(BUILD)/tests/unit/runtime/launch_bench)

# The same tests under ThreadSanitizer, in a build of their own that borrows this one's compiler and kernels.
THREADS_BUILD := $(BUILD)/threads
.PHONY: test-threads thread-programs
thread-programs: $(RUNTIME_TESTS) $(BUILD)/tests/unit/sim/test_machine

test-threads: export TSAN_OPTIONS = suppressions=tests/unit/runtime/thread-suppressions.txt
test-threads: all $(RUNTIME_KERNELS) $(TRANSFER_IMAGE)
	@$(MAKE) --no-print-directory thread-programs BUILD=$(THREADS_BUILD) CFLAGS='-O1 -g -fsanitize=thread' \
	    TRANSFER_IMAGE=$(TRANSFER_IMAGE)
	@cp $(RUNTIME_KERNELS) $(THREADS_BUILD)/tests/unit/runtime
	@BUILD=$(THREADS_BUILD) sh tests/run.sh runtime/test_loader runtime/test_cuda_ sim/test_machine
	@BUILD=$(BUILD) sh tests/unit/runtime/under_tsan.sh $(THREADS_BUILD)/obj/libcudart_static.o $(TRANSFER_IMAGE) \
	    $(THREADS_BUILD)/obj/loader-parts.a
	@BUILD=$(BUILD) sh tests/unit/sim/sanitizer/test_any_threads.sh $(THREADS_BUILD)/obj/libcudart_static.o \
	    $(TRANSFER_IMAGE) $(THREADS_BUILD)/obj/loader-parts.a
