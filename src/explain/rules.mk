# The page of --explain, as arrays of ASCII in the compiler. Included by the top Makefile.
PAGE := src/explain/page
PAGE_SCRIPTS := $(patsubst %,$(PAGE)/%.js,elements unit difference allocation lineage function selection address list \
    source chooser code bits graph registers story main)
c_string = echo 'const char $(1)[] = {'; cat $(2) | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo '0};';

$(BUILD)/obj/explain_page.c: $(PAGE)/page.html $(PAGE)/page.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	@{ $(call c_string,explain_html,$(PAGE)/page.html) $(call c_string,explain_style,$(PAGE)/page.css) \
	   $(call c_string,explain_script,$(PAGE_SCRIPTS)) } >$@

$(BUILD)/obj/explain_page.o: $(BUILD)/obj/explain_page.c
	$(CC) $(STRICT) $(CFLAGS) -c $< -o $@

$(INTERNAL): $(BUILD)/obj/explain_page.o

include src/sim/profile/rules.mk
