# The libraries and barracuda-run. Included by the top Makefile.
OBJCOPY ?= objcopy
LOADER_FOLDERS := src/base src/target/hsaco src/target/isa src/runtime/loader src/runtime/hsa src/runtime/simulated src/sim
LOADER_OBJECTS := $(call objects,$(call sources_in,src/runtime/loader src/runtime/hsa src/runtime/simulated))
CUDART_OBJECTS := $(call objects,$(call sources_in,src/runtime/cudart))
LIBRARIES := $(addprefix $(BUILD)/lib/,libbarracuda.a libbarracuda.so libcudart_static.a libcudart.a libcudart.so \
                                       libcuda.a libcuda.so libcudadevrt.a libnvToolsExt.a)

all: $(LIBRARIES) $(BUILD)/bin/barracuda-run

# Only what the public headers declare is visible.
LIBRARY_OBJECTS := $(call objects,$(call sources_in,$(LOADER_FOLDERS) src/runtime/cudart src/runtime/entry))
$(LIBRARY_OBJECTS): STRICT += -fPIC -fvisibility=hidden
$(LIBRARY_OBJECTS): src/runtime/rules.mk

$(BUILD)/obj/loader-parts.a: $(call objects,$(call sources_in,$(LOADER_FOLDERS)))
	@rm -f $@
	@$(AR) rcs $@ $^

# embed NAME: writes the C file $@, where NAME points to the bytes of $<.
embed = { echo "static const union { unsigned char bytes[$$(wc -c <$<)]; long long alignment; } image = {{"; \
          od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
          echo '}}; const unsigned char *const $(1) = image.bytes;'; } >$@

$(BUILD)/obj/%_image.o: $(BUILD)/obj/%_image.c
	$(CC) $(STRICT) -fPIC -fvisibility=hidden -c $< -o $@

# The kernel that copies and fills on a GPU. Whatever links the loader, but the compiler, links this too.
TRANSFER_IMAGE ?= $(BUILD)/obj/transfer_image.o

$(BUILD)/obj/transfer.hsaco: src/runtime/hsa/transfer.cu src/runtime/hsa/transfer_job.h $(BUILD)/bin/barracuda
	$(EMULATOR) $(BUILD)/bin/barracuda --amdgpu-bin --offload-arch=gfx11-generic,gfx12-generic $< -o $@

$(BUILD)/obj/transfer_image.c: $(BUILD)/obj/transfer.hsaco
	@$(call embed,transfer_image)

$(BUILD)/tests/programs/cases/run_case $(BUILD)/tests/generated/random/hunt: $(TRANSFER_IMAGE)

# CUDA's exported functions, and the table behind them; see entry/entry.h.
$(BUILD)/obj/api.i: $(wildcard include/*.h include/barracuda/*.h include/barracuda/common/*.h)
	@mkdir -p $(@D)
	@$(CC) $(INCLUDES) -DCUDA_API_PER_THREAD_DEFAULT_STREAM -E -P src/runtime/entry/entry.h >$@

$(BUILD)/obj/api-%.c: $(BUILD)/obj/api.i src/runtime/entry/entries.awk
	@awk -v part=$* -v stamp=$$(grep -E 'cu(da)?[A-Z]' $< | tr -d ' \n' | cksum | cut -d' ' -f1) -f $(lastword $^) $< >$@

$(BUILD)/obj/api-%.o: $(BUILD)/obj/api-%.c src/runtime/entry/entry.h
	$(CC) $(STRICT) $(INCLUDES) $(CFLAGS) -fPIC -fvisibility=hidden -c $< -o $@

# A library is one object, so that its internal names can be local and never meet a program's.
$(BUILD)/obj/libbarracuda.o: $(LOADER_OBJECTS) $(TRANSFER_IMAGE) $(BUILD)/obj/loader-parts.a
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/obj/cudart-inside.o: $(CUDART_OBJECTS) $(BUILD)/obj/api-table.o $(TRANSFER_IMAGE) $(BUILD)/obj/loader-parts.a
	$(LD) -r $^ -o $@
	$(OBJCOPY) --keep-global-symbol=own_runtime $@

$(BUILD)/obj/libcudart_static.o: $(BUILD)/obj/cudart-inside.o $(BUILD)/obj/api-entries.o $(call objects,$(call sources_in,src/runtime/entry))
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/%.a: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $<

# A device that is still open at a dlclose has threads, so libbarracuda must stay. The runtime closes its own.
$(BUILD)/lib/libbarracuda.so.0: STAYING := -Wl,-z,nodelete
$(BUILD)/lib/libbarracuda.so.0: $(BUILD)/obj/libbarracuda.o
$(BUILD)/lib/libcudart_barracuda.so.0: $(BUILD)/obj/libcudart_static.o
$(BUILD)/lib/libbarracuda.so.0 $(BUILD)/lib/libcudart_barracuda.so.0:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) $(STAYING) $^ $(LIBS) -o $@

# One library holds both of CUDA's APIs. Its own name differs from NVIDIA's, so a program cannot load theirs instead.
$(BUILD)/lib/libbarracuda.so: $(BUILD)/lib/libbarracuda.so.0
$(BUILD)/lib/libcudart.so $(BUILD)/lib/libcuda.so: $(BUILD)/lib/libcudart_barracuda.so.0
$(BUILD)/lib/libcudart.a $(BUILD)/lib/libcuda.a: $(BUILD)/lib/libcudart_static.a
$(addprefix $(BUILD)/lib/,libbarracuda.so libcudart.so libcuda.so libcudart.a libcuda.a):
	ln -sf $(^F) $@

# Build systems link these by habit. Nothing here needs them.
$(BUILD)/lib/libcudadevrt.a $(BUILD)/lib/libnvToolsExt.a:
	@mkdir -p $(@D)
	printf '!<arch>\n' >$@

$(BUILD)/bin/barracuda-run: $(call objects,$(call sources_in,src/tools/run)) $(TRANSFER_IMAGE) $(BUILD)/obj/loader-parts.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: run
run: all
	@$(MAKE) --no-print-directory -C examples run PREFIX='$(abspath $(BUILD))'
