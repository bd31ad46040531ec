# NVRTC and cuLink*: the compiler as a library. Included by the top Makefile.
NVRTC_OBJECTS := $(call objects,$(call sources_in,src/libraries/nvrtc))
EMBEDDED_OBJECTS := $(NVRTC_OBJECTS) $(BUILD)/obj/device_library.o $(BUILD)/obj/explain_page.o \
    $(call objects,$(call sources_in,$(addprefix src/,front middle back explain host driver)))
$(EMBEDDED_OBJECTS): STRICT += -fPIC -fvisibility=hidden
$(EMBEDDED_OBJECTS): src/libraries/nvrtc/rules.mk

all: $(BUILD)/lib/libnvrtc.a $(BUILD)/lib/libnvrtc_barracuda.so.0

$(BUILD)/obj/libnvrtc.o: $(NVRTC_OBJECTS) $(INTERNAL)
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/libnvrtc_barracuda.so.0: $(BUILD)/obj/libnvrtc.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) $^ $(LIBS) -o $@
