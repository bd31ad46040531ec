# The host libraries. Included by the top Makefile.
#
# Library NAME is the folder of that name: its C files, and kernels.cu, which barracuda compiles and the library embeds
# as NAME_image. It becomes libNAME.a, which the toolkit also offers under CUDA's other names, and a shared library.
HOST_LIBRARIES := cublas curand cusparse
LIBRARY_COMMON := $(call objects,$(call sources_in,src/libraries/common) src/base/half.c)
$(call objects,$(call sources_in,$(addprefix src/libraries/,common $(HOST_LIBRARIES)))): STRICT += -fPIC -fvisibility=hidden

define host_library
all: $(BUILD)/lib/lib$(1).a $(BUILD)/lib/lib$(1)_barracuda.so.0

$(BUILD)/obj/$(1).hsaco: src/libraries/$(1)/kernels.cu $(BUILD)/bin/barracuda \
    $(filter-out %.c,$(wildcard src/libraries/$(1)/* src/libraries/common/*))
	$$(EMULATOR) $(BUILD)/bin/barracuda --amdgpu-bin --offload-arch=gfx11-generic,gfx12-generic -Isrc $$< -o $$@

$(BUILD)/obj/$(1)_image.c: $(BUILD)/obj/$(1).hsaco
	@$$(call embed,$(1)_image)

# Each library has its own copy of what is common, under local names.
$(BUILD)/obj/lib$(1).o: $(call objects,$(call sources_in,src/libraries/$(1))) $(BUILD)/obj/$(1)_image.o $(LIBRARY_COMMON)
	$$(LD) -r $$^ -o $$@
	$$(OBJCOPY) --localize-hidden $$@

$(BUILD)/lib/lib$(1)_barracuda.so.0: $(BUILD)/obj/lib$(1).o $(BUILD)/lib/libcudart_barracuda.so.0
	$$(CC) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-soname,$$(@F) -Wl,-rpath,'$$$$ORIGIN' $$^ $$(LIBS) -o $$@
endef
$(foreach name,$(HOST_LIBRARIES),$(eval $(call host_library,$(name))))

all: $(BUILD)/lib/libcublasLt.a

$(BUILD)/lib/libcublasLt.a: $(BUILD)/lib/libcublas.a
	ln -sf $(<F) $@
