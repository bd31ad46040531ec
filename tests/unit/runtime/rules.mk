# What the runtime's tests need. Included by the top Makefile.
RUNTIME_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/runtime/test_cuda_*.c) tests/unit/runtime/test_loader.c)
RUNTIME_KERNELS := $(foreach processor,gfx1100 gfx1200,$(BUILD)/tests/unit/runtime/kernels-$(processor).hsaco)
HSA_DOUBLE_OBJECTS := $(call objects,$(wildcard tests/unit/runtime/hsa_double/*.c))
HSA_DOUBLE := $(BUILD)/tests/unit/runtime/hsa_double/libhsa-runtime64.so.1
HSA_HEADER := $(firstword $(wildcard /usr/include/hsa/hsa.h /usr/local/include/hsa/hsa.h /opt/rocm/include/hsa/hsa.h))

test-programs: $(BUILD)/tests/programs/cases/run_case $(RUNTIME_KERNELS) $(if $(HSA_HEADER),$(HSA_DOUBLE))

$(RUNTIME_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(call objects,tests/unit/runtime/fixture.c tests/unit/runtime/registered.c tests/support/check.c) \
                              $(CUDART_OBJECTS) $(BUILD)/obj/loader-parts.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/runtime/kernels-%.hsaco: tests/unit/runtime/kernels.cu $(BUILD)/bin/barracuda $(HEADERS)
	@mkdir -p $(@D)
	$(BUILD)/bin/barracuda --amdgpu-bin --verify --offload-arch=$* $< -o $@

$(HSA_DOUBLE_OBJECTS): STRICT += -fPIC -fvisibility=hidden -idirafter $(HSA_HEADER:/hsa/hsa.h=)

$(HSA_DOUBLE): $(HSA_DOUBLE_OBJECTS) $(BUILD)/obj/loader-parts.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ $(LIBS) -o $@

# The same tests under ThreadSanitizer, in a build of their own that borrows this one's compiler and kernels.
THREADS_BUILD := $(BUILD)/threads
.PHONY: test-threads thread-programs
thread-programs: $(RUNTIME_TESTS) $(if $(HSA_HEADER),$(HSA_DOUBLE))

test-threads: $(RUNTIME_KERNELS)
	@$(MAKE) --no-print-directory thread-programs BUILD=$(THREADS_BUILD) CFLAGS='-O1 -g -fsanitize=thread'
	@cp $(RUNTIME_KERNELS) $(THREADS_BUILD)/tests/unit/runtime
	@BUILD=$(THREADS_BUILD) TSAN_OPTIONS='suppressions=tests/unit/runtime/thread-suppressions.txt' \
	    sh tests/run.sh runtime/test_loader runtime/test_cuda_ test_through_hsa
