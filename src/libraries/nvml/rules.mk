# libnvidia-ml, and the toolkit's nvidia-smi. Included by the top Makefile.
NVML_OBJECT := $(call objects,src/libraries/nvml/nvml.c)
$(NVML_OBJECT): STRICT += -fPIC -fvisibility=hidden

all: $(BUILD)/lib/libnvidia-ml.a $(BUILD)/toolkit/bin/nvidia-smi

$(BUILD)/obj/libnvidia-ml.o: $(NVML_OBJECT)
	cp $< $@

$(BUILD)/toolkit/bin/nvidia-smi: $(call objects,src/tools/smi/main.c) $(NVML_OBJECT) $(BUILD)/obj/libcudart_static.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@
