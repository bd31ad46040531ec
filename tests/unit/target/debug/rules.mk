# What the tests of debug information and of the profiler need. Included by the top Makefile.
LINE_INFO_KERNELS := $(BUILD)/tests/unit/target/debug/notes.hsaco $(BUILD)/tests/unit/sim/profile/kernels.hsaco

test-programs: $(BUILD)/tests/unit/target/debug/describe $(LINE_INFO_KERNELS)

$(LINE_INFO_KERNELS): $(BUILD)/%.hsaco: %.cu $(BUILD)/bin/barracuda $(HEADERS)
	@mkdir -p $(@D)
	$(BUILD)/bin/barracuda --amdgpu-bin --verify -lineinfo --gfx1100 $< -o $@
