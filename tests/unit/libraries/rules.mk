# The libraries' benchmarks, and the test that watches NVRTC's memory. Included by the top Makefile.
LIBRARY_TESTS := $(BUILD)/tests/unit/libraries

$(LIBRARY_TESTS)/nvrtc/test_embedding: LIBS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=strdup,--wrap=free

.PHONY: bench-libraries
bench: bench-libraries
bench-libraries: all $(LIBRARY_TESTS)/compile_bench
	@$(LIBRARY_TESTS)/compile_bench
	@$(BUILD)/bin/barracuda --gfx1100 tests/unit/libraries/fft_traffic.cu -lcufft -o $(LIBRARY_TESTS)/fft_traffic
	@sh tests/unit/libraries/fft_traffic.sh $(LIBRARY_TESTS)/fft_traffic \
	    64:c2c 1000:c2c 4096:c2c 4096:z2z 4093:c2c 2039:z2z 4093:z2z 65536:c2c
