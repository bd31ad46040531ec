# libnvidia-ml. Included by the top Makefile.
NVML_OBJECT := $(call objects,src/libraries/nvml/nvml.c)
$(NVML_OBJECT): STRICT += -fPIC -fvisibility=hidden

all: $(BUILD)/lib/libnvidia-ml.a

$(BUILD)/obj/libnvidia-ml.o: $(NVML_OBJECT)
	cp $< $@
