# The toolkit folder, installing, and the source archive. Included by the top Makefile.
# Like a CUDA toolkit it gets a folder of its own, since its headers and libraries have the same names.
PREFIX ?= /usr/local/barracuda
VERSION := $(shell sed -n 's/^.define BARRACUDA_VERSION "\(.*\)"/\1/p' src/driver/options.h)
PACKAGE_FILES := $(addprefix $(BUILD)/lib/pkgconfig/,barracuda.pc barracuda-cudart.pc)
MANUAL_PAGES := $(patsubst docs/%,$(BUILD)/share/man/man1/%,$(wildcard docs/*.1))

.PHONY: install dist
# The toolkit shows whatever libraries there are, so it comes last.
all: $(PACKAGE_FILES) $(MANUAL_PAGES) $(BUILD)/toolkit/bin/nvcc
	@sh src/driver/toolkit.sh $(BUILD)

# A hard link: ccache follows symbolic ones to learn a compiler's name.
$(BUILD)/toolkit/bin/nvcc: $(BUILD)/bin/barracuda
	@mkdir -p $(@D)
	ln -f $< $@

$(BUILD)/lib/pkgconfig/barracuda.pc: SUMMARY := Loads code objects and launches their kernels
$(BUILD)/lib/pkgconfig/barracuda.pc: LINKED := -lbarracuda
$(BUILD)/lib/pkgconfig/barracuda-cudart.pc: SUMMARY := The CUDA runtime and driver APIs on AMD GPUs
$(BUILD)/lib/pkgconfig/barracuda-cudart.pc: LINKED := -lcudart
$(PACKAGE_FILES): src/driver/options.h src/driver/install.mk
	@mkdir -p $(@D)
	@printf '%s\n' 'prefix=$${pcfiledir}/../..' 'libdir=$${prefix}/lib' '' 'Name: $(basename $(@F))' \
	    'Description: $(SUMMARY)' 'Version: $(VERSION)' 'Cflags: -I$${prefix}/include' \
	    'Libs: -L$${libdir} $(LINKED)' 'Libs.private: $(LIBS)' >$@

$(BUILD)/share/man/man1/%: docs/% src/driver/options.h
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/' $< >$@

# No installed file names PREFIX, so the tree can be moved. tar keeps links, and replaces a program that is running.
install: all
	mkdir -p '$(DESTDIR)$(PREFIX)'
	tar -cf $(BUILD)/obj/install.tar -C $(BUILD) bin include lib share toolkit
	tar -xof $(BUILD)/obj/install.tar -C '$(DESTDIR)$(PREFIX)'

dist:
	rm -rf $(BUILD)/obj/barracuda-$(VERSION)
	mkdir -p $(BUILD)/obj/barracuda-$(VERSION)
	cp -R $(wildcard Makefile README.md .clang-format docs examples include isa src tests) $(BUILD)/obj/barracuda-$(VERSION)
	tar -czf $(BUILD)/barracuda-$(VERSION).tar.gz -C $(BUILD)/obj barracuda-$(VERSION)
