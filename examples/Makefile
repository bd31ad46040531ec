# `make run` needs only a C compiler. `make run-program` also needs a C++ compiler, for the host half of reduce.cu.
# PREFIX is where barracuda is built or installed.
PREFIX ?= ../build
OUT ?= $(PREFIX)/examples
BARRACUDA ?= $(PREFIX)/bin/barracuda

.PHONY: all run run-program clean
all: $(OUT)/saxpy.hsaco $(OUT)/launch_saxpy

# Kernels are one more make step. Add --gfx1201, say, to build for a GPU other than this machine's.
$(OUT)/%.hsaco: %.cu $(BARRACUDA) | $(OUT)
	$(BARRACUDA) --amdgpu-bin $< -o $@

$(OUT)/launch_saxpy: launch_saxpy.c $(PREFIX)/lib/libbarracuda.a | $(OUT)
	$(CC) $(CFLAGS) -I$(PREFIX)/include $^ -lm -lpthread -ldl -o $@

$(OUT)/reduce: reduce.cu $(BARRACUDA) | $(OUT)
	$(BARRACUDA) $< -o $@

$(OUT):
	mkdir -p $@

run: all
	$(OUT)/launch_saxpy $(OUT)/saxpy.hsaco

run-program: $(OUT)/reduce
	$(OUT)/reduce

clean:
	rm -f $(OUT)/saxpy.hsaco $(OUT)/launch_saxpy $(OUT)/reduce
