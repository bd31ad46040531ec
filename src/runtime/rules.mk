# The libraries and barracuda-run. Included by the top Makefile.
OBJCOPY ?= objcopy
LOADER_FOLDERS := src/base src/target/hsaco src/target/isa src/runtime/loader src/runtime/hsa src/sim
LOADER_OBJECTS := $(call objects,$(call sources_in,src/runtime/loader src/runtime/hsa))
CUDART_OBJECTS := $(call objects,$(call sources_in,src/runtime/cudart))
LIBRARIES := $(addprefix $(BUILD)/lib/,libbarracuda.a libbarracuda.so libcudart_static.a libcudart.a libcudart.so \
                                       libcuda.a libcuda.so libcudadevrt.a libnvToolsExt.a)

all: $(LIBRARIES) $(BUILD)/bin/barracuda-run

# Only what the public headers declare is visible.
LIBRARY_OBJECTS := $(call objects,$(call sources_in,$(LOADER_FOLDERS) src/runtime/cudart))
$(LIBRARY_OBJECTS): STRICT += -fPIC -fvisibility=hidden
$(LIBRARY_OBJECTS): src/runtime/rules.mk

$(BUILD)/obj/loader-parts.a: $(call objects,$(call sources_in,$(LOADER_FOLDERS)))
	@rm -f $@
	@$(AR) rcs $@ $^

# A library is one object, so that its internal names can be local and never meet a program's.
$(BUILD)/obj/libbarracuda.o: $(LOADER_OBJECTS) $(BUILD)/obj/loader-parts.a
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/obj/libcudart_static.o: $(CUDART_OBJECTS) $(BUILD)/obj/loader-parts.a
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden --wildcard --localize-symbol='barracuda_*' $@

$(BUILD)/lib/%.a: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $<

# Worker threads and ROCr's callbacks may outlive a dlclose, so the code must stay.
$(BUILD)/lib/libbarracuda.so.0: $(BUILD)/obj/libbarracuda.o
$(BUILD)/lib/libcudart_barracuda.so.0: $(BUILD)/obj/libcudart_static.o
$(BUILD)/lib/libbarracuda.so.0 $(BUILD)/lib/libcudart_barracuda.so.0:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-z,nodelete $^ $(LIBS) -o $@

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

$(BUILD)/bin/barracuda-run: $(call objects,$(call sources_in,src/tools/run)) $(BUILD)/obj/loader-parts.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: run
run: all
	@$(MAKE) --no-print-directory -C examples run PREFIX='$(abspath $(BUILD))'
