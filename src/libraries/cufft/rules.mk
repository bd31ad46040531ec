# cuFFT. It holds its kernel as text, and its archive holds NVRTC too. Included by the top Makefile.
CUFFT_OBJECTS := $(call objects,$(call sources_in,src/libraries/cufft))
$(CUFFT_OBJECTS): STRICT += -fPIC -fvisibility=hidden

all: $(BUILD)/lib/libcufft.a $(BUILD)/lib/libcufft_barracuda.so.0

$(BUILD)/obj/cufft_basics.text: src/libraries/cufft/job.h src/libraries/common/complex.cuh
$(BUILD)/obj/cufft_transform.text: src/libraries/cufft/transform.cuh
$(BUILD)/obj/cufft_basics.text $(BUILD)/obj/cufft_transform.text:
	@mkdir -p $(@D)
	@{ cat $^ && printf '\0'; } >$@

$(BUILD)/obj/cufft_%_image.c: $(BUILD)/obj/cufft_%.text
	@$(call embed,cufft_$*_image)

$(BUILD)/obj/libcufft.o: $(CUFFT_OBJECTS) $(BUILD)/obj/cufft_basics_image.o $(BUILD)/obj/cufft_transform_image.o $(LIBRARY_COMMON)
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/libcufft.a: $(BUILD)/obj/libcufft.o $(BUILD)/obj/libnvrtc.o
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/lib/libcufft_barracuda.so.0: $(BUILD)/obj/libcufft.o $(addprefix $(BUILD)/lib/,libnvrtc_barracuda.so.0 libcudart_barracuda.so.0)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-rpath,'$$ORIGIN' $^ $(LIBS) -o $@
