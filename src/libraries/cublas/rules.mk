# libcublas. Included by the top Makefile.
BLAS_OBJECTS := $(call objects,$(call sources_in,src/libraries/cublas))
$(BLAS_OBJECTS): STRICT += -fPIC -fvisibility=hidden

BLAS_OTHER_NAMES := $(addprefix $(BUILD)/lib/,libcublasLt.a libcublas_static.a libcublasLt_static.a)
all: $(BUILD)/lib/libcublas.a $(BLAS_OTHER_NAMES)

$(BUILD)/obj/cublas.hsaco: $(wildcard src/libraries/cublas/*.cu* src/libraries/cublas/*.def) src/libraries/cublas/jobs.h $(BUILD)/bin/barracuda
	$(EMULATOR) $(BUILD)/bin/barracuda --amdgpu-bin --offload-arch=gfx11-generic,gfx12-generic src/libraries/cublas/kernels.cu -o $@

$(BUILD)/obj/cublas_image.c: $(BUILD)/obj/cublas.hsaco
	@$(call embed,blas_image)

$(BUILD)/obj/libcublas.o: $(BLAS_OBJECTS) $(BUILD)/obj/cublas_image.o
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BLAS_OTHER_NAMES): $(BUILD)/lib/libcublas.a
	ln -sf $(<F) $@
