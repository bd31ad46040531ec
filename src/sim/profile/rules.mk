# The profile's page, as an array of ASCII in the runtime. Included by src/explain/rules.mk, whose elements.js it shares.
PROFILE_PAGE := src/sim/profile/page
PROFILE_SCRIPTS := $(PAGE)/elements.js $(patsubst %,$(PROFILE_PAGE)/%.js,figures roofline kernel main)

$(BUILD)/obj/profile_page.html: $(PROFILE_PAGE)/page.html $(PROFILE_PAGE)/page.css $(PROFILE_SCRIPTS)
	@mkdir -p $(@D)
	@sed -e '/^\/\* style/r $(PROFILE_PAGE)/page.css' $(patsubst %,-e '/^\/\* script/r %',$(PROFILE_SCRIPTS)) $< >$@

$(BUILD)/obj/profile_page_image.c: $(BUILD)/obj/profile_page.html
	@{ $(call c_string,profile_page,$<) } >$@

$(INTERNAL) $(BUILD)/obj/loader-parts.a: $(BUILD)/obj/profile_page_image.o
