# The libraries and barracuda-run. Included by the top Makefile.
OBJCOPY ?= objcopy
LOADER_FOLDERS := src/base src/hsaco src/isa src/runtime src/sim
LOADER_OBJECTS := $(call objects,$(call sources_in,src/runtime))
LIBRARIES := $(addprefix $(BUILD)/lib/,libbarracuda.a libbarracuda.so)

all: $(if $(wildcard src/sim/sim.c),$(LIBRARIES) $(BUILD)/bin/barracuda-run)
test-programs: $(if $(wildcard src/sim/sim.c),$(BUILD)/tests/cases/run_case)

# Only what the public headers declare is visible.
LIBRARY_OBJECTS := $(call objects,$(call sources_in,$(LOADER_FOLDERS) src/cudart))
$(LIBRARY_OBJECTS): STRICT += -fPIC -fvisibility=hidden
$(LIBRARY_OBJECTS): src/runtime/rules.mk

$(BUILD)/obj/loader-parts.a: $(call objects,$(call sources_in,$(LOADER_FOLDERS)))
	@rm -f $@
	@$(AR) rcs $@ $^

# A library is one object, so that its internal names can be local and never meet a program's.
$(BUILD)/obj/libbarracuda.o: $(LOADER_OBJECTS) $(BUILD)/obj/loader-parts.a
	$(LD) -r $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/%.a: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $<

# Worker threads and ROCr's callbacks may outlive a dlclose, so the code must stay.
$(BUILD)/lib/%.so.0: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-z,nodelete $< $(LIBS) -o $@

$(BUILD)/lib/libbarracuda.so: $(BUILD)/lib/libbarracuda.so.0
	ln -sf $(<F) $@

$(BUILD)/bin/barracuda-run: $(call objects,$(call sources_in,src/run)) $(BUILD)/obj/loader-parts.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@
