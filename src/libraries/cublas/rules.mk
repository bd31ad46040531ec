# libcublas. Included by the top Makefile.
BLAS_OBJECTS := $(call objects,$(call sources_in,src/libraries/cublas))
$(BLAS_OBJECTS): STRICT += -fPIC -fvisibility=hidden

all: $(BUILD)/lib/libcublas.a $(BUILD)/lib/libcublasLt.a

# Some releases of ROCr know GFX12's processors but not gfx12-generic.
$(BUILD)/obj/cublas.hsaco: $(wildcard src/libraries/cublas/*.cu* src/libraries/cublas/*.def) src/libraries/cublas/jobs.h $(BUILD)/bin/barracuda
	$(EMULATOR) $(BUILD)/bin/barracuda --amdgpu-bin --offload-arch=gfx11-generic,gfx1200,gfx1201 src/libraries/cublas/kernels.cu -o $@

$(BUILD)/obj/cublas_image.c: $(BUILD)/obj/cublas.hsaco
	@{ echo "static const union { unsigned char bytes[$$(wc -c <$<)]; long long alignment; } image = {{"; \
	   od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
	   echo '}}; const unsigned char *const blas_image = image.bytes;'; } >$@

$(BUILD)/obj/cublas_image.o: $(BUILD)/obj/cublas_image.c
	$(CC) $(STRICT) -fPIC -fvisibility=hidden -c $< -o $@

$(BUILD)/obj/libcublas.o: $(BLAS_OBJECTS) $(BUILD)/obj/cublas_image.o
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/libcublasLt.a: $(BUILD)/lib/libcublas.a
	ln -sf $(<F) $@
