BUILD ?= build
CFLAGS ?= -O2 -g

LIBRARIES := ncursesw openblas lapacke htslib zlib libdeflate libzstd jansson libxxhash
TEST_LIBRARIES := check vterm
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wvla -Wundef $(if $(WERROR),-Werror)
includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(1) 2>/dev/null))
INCLUDES := -I. $(call includes,$(LIBRARIES) $(TEST_LIBRARIES))
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -pthread -fno-math-errno
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || echo 2))

# Everything in core/kernels/isa is compiled once for each instruction set.
ISAS := portable $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),avx2 avx512bw avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512bw := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx512bw) -mavx512vpopcntdq

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
ISA_SOURCES := $(call sources,core/kernels/isa)
CORE := $(call objects,$(filter-out $(ISA_SOURCES),$(call sources,core))) \
        $(foreach isa,$(ISAS),$(patsubst %.c,$(BUILD)/%.$(isa).o,$(ISA_SOURCES)))
UI := $(call objects,$(call sources,ui))
MAIN := $(call objects,$(call sources,src))
TESTS := $(call objects,$(filter-out tests/bench/% tests/fuzz/%,$(call sources,tests)))

.PHONY: all test lint lint-files format clean
all: $(BUILD)/demescope

$(BUILD)/libdemescope.a: $(CORE)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/demescope: $(MAIN) $(UI) $(BUILD)/libdemescope.a
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/run-tests: $(TESTS) $(UI) $(BUILD)/libdemescope.a
	$(LINK) -o $@ $^ $(LIBS) $(shell pkg-config --libs $(TEST_LIBRARIES))

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c -o $@ $<

define isa_rule
$$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	@echo "CC $$< ($(1))"
	@$$(COMPILE) -ffp-contract=fast $$(ISA_FLAGS_$(1)) -DDS_ISA=$(1) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

test: $(BUILD)/demescope $(BUILD)/run-tests
	DEMESCOPE=$(BUILD)/demescope $(BUILD)/run-tests

# A stamp for each file that passed, so a rerun looks only at what changed. For some files only:
#     make lint FILES="core/pca/*.[ch]"
FILES ?= $(sort $(shell find src ui core tests -name '*.[ch]' 2>/dev/null))
STAMPS := $(patsubst %,$(BUILD)/lint/%.ok,$(wildcard $(FILES)))
# The analyser follows fewer paths through each function than by default, to stay quick.
TIDY = clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) -fno-caret-diagnostics \
       -Xclang -analyzer-config -Xclang max-nodes=30000

lint:
	@$(MAKE) --no-print-directory --keep-going --output-sync $(PARALLEL) lint-files

lint-files: $(STAMPS)

$(BUILD)/lint/%.h.ok: %.h .clang-format
	@mkdir -p $(@D)
	@clang-format --dry-run --Werror $<
	@touch $@

$(BUILD)/lint/%.c.ok: %.c .clang-format .clang-tidy
	@mkdir -p $(@D)
	@echo "LINT $<"
	@clang-format --dry-run --Werror $<
	@$(TIDY) -DDS_ISA=portable
	@$(if $(filter $<,$(ISA_SOURCES)),$(foreach isa,$(filter avx2 avx512,$(ISAS)), \
	    $(TIDY) $(ISA_FLAGS_$(isa)) -DDS_ISA=$(isa) &&)) true
	@$(CC) $(LANGUAGE) $(INCLUDES) -DDS_ISA=portable -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@touch $@

format:
	@clang-format -i $(wildcard $(FILES))

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(CORE) $(UI) $(MAIN) $(TESTS)) $(STAMPS:.ok=.d)
