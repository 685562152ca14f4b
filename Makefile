# make            build/demescope
# make demo       build, and open the sample data     } these first install any system
# make test       build, and run the tests            } package that is missing
# make sanitize   the tests under ASan and UBSan
# make lint       clang-format and clang-tidy; `make format` mends the layout
# make fuzz       libFuzzer on every parser; TARGETS="bed vcf" SECONDS=300 CORPUS=more/seeds
# make bench      time whole commands beside other programs; JOBS="pca fst" picks some
# make install    into $(DESTDIR)$(PREFIX)/bin
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

LIBRARIES := ncursesw openblas lapacke htslib zlib libdeflate libzstd jansson libxxhash cairo
TEST_LIBRARIES := check vterm
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wvla -Wundef $(if $(WERROR),-Werror)
includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(1) 2>/dev/null))
INCLUDES := -I. $(call includes,$(LIBRARIES)) $(call includes,$(TEST_LIBRARIES))
# Left to itself, htslib's header reads integers through misaligned pointers under clang.
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DHTS_ALLOW_UNALIGNED=0 -pthread \
            -fno-math-errno
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# For a second make, which sees newly installed packages and uses every processor.
AGAIN = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# Everything in core/kernels/isa is compiled once for each instruction set.
ISAS := portable $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512bw avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512bw := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx512bw) -mavx512vpopcntdq -mavx512vnni

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
ISA_SOURCES := $(call sources,core/kernels/isa)
CORE := $(call objects,$(filter-out $(ISA_SOURCES),$(call sources,core))) \
        $(foreach isa,$(ISAS),$(patsubst %.c,$(BUILD)/%.$(isa).o,$(ISA_SOURCES)))
UI := $(call objects,$(call sources,ui))
MAIN := $(call objects,$(call sources,src))
TESTS := $(call objects,$(filter-out tests/bench/% tests/fuzz/%,$(call sources,tests)))
FUZZ := $(call objects,$(call sources,tests/fuzz))

.PHONY: all programs libraries test-libraries demo test sanitize bench install lint lint-files \
        format clean fuzz fuzz-objects
.DELETE_ON_ERROR:
all: $(BUILD)/demescope
programs: $(BUILD)/demescope $(BUILD)/run-tests

$(CORE) $(UI) $(MAIN) $(FUZZ): | libraries
$(TESTS): | test-libraries
libraries:
	@CC="$(CC)" .ci/packages check build
test-libraries: libraries
	@.ci/packages check test

$(BUILD)/libdemescope.a: $(CORE)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/demescope: $(MAIN) $(UI) $(BUILD)/libdemescope.a
	@echo "LINK $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/run-tests: $(TESTS) $(UI) $(BUILD)/libdemescope.a
	@echo "LINK $@"
	@$(LINK) -o $@ $^ $(LIBS) $(shell pkg-config --libs $(TEST_LIBRARIES))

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

demo:
	@CC="$(CC)" .ci/packages install build
	@.ci/packages install fonts || true
	@$(MAKE) $(AGAIN) all
	$(BUILD)/demescope sample-data/islands.bed

test:
	@CC="$(CC)" .ci/packages install build test
	@$(MAKE) $(AGAIN) programs
	DEMESCOPE=$(BUILD)/demescope $(BUILD)/run-tests

# A finding must not pass for the status 1 that tests of bad input expect. With -O1, the unrolled
# kernels take three times as long to compile.
sanitize:
	@CK_TIMEOUT_MULTIPLIER=3 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	    LSAN_OPTIONS=suppressions=$(CURDIR)/tests/support/leaks.txt:print_suppressions=0 \
	    $(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize CFLAGS="-Og -g1 $(SANITIZERS)"

# Each file in tests/fuzz/targets becomes $(BUILD)/fuzz/fuzz-NAME, with its corpus and any input
# that failed beside it. Give that input to the program to see the failure again.
TARGETS ?= $(basename $(notdir $(call sources,tests/fuzz/targets)))
SECONDS := 20
fuzz:
	@.ci/packages check build fuzz
	@$(MAKE) $(AGAIN) --keep-going --output-sync $(TARGETS:%=run-fuzz-%) CC=clang \
	    BUILD=$(BUILD)/fuzz CFLAGS="-O1 -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link"

fuzz-objects: $(FUZZ)

# No parser calls the numerical kernels, which take minutes to instrument.
ifneq ($(findstring fuzzer,$(CFLAGS)),)
$(foreach name,admix counts linkage products,$(ISAS:%=$(BUILD)/core/kernels/isa/$(name).%.o)): \
    override CFLAGS := -O0
endif

.PRECIOUS: $(BUILD)/fuzz-%
$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/targets/%.o $(filter-out $(BUILD)/tests/fuzz/targets/%,$(FUZZ)) \
                 $(BUILD)/libdemescope.a
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

run-fuzz-%: $(BUILD)/fuzz-%
	@$< -max_total_time=$(SECONDS) -timeout=20 -artifact_prefix=$<. $<.corpus $(CORPUS) \
	    >$<.log 2>&1 || { grep -v '^#' $<.log | tail -n 60; false; }
	@echo "FUZZ $*: $$(tail -n 1 $<.log)"

PYTHON ?= $(shell python3 -c 'import numpy' 2>/dev/null && echo python3 || echo /usr/bin/python3)
bench:
	@$(MAKE) $(AGAIN) all
	@$(PYTHON) tests/bench/bench.py --program $(BUILD)/demescope $(JOBS)

install: all
	install -D -m 755 $(BUILD)/demescope "$(DESTDIR)$(PREFIX)/bin/demescope"

# A stamp for each file that passed, so a rerun looks only at what changed. For some files only:
#     make lint FILES="core/pca/*.[ch]"
FILES ?= $(sort $(shell find src ui core tests -name '*.[ch]' 2>/dev/null))
STAMPS := $(patsubst %,$(BUILD)/lint/%.ok,$(wildcard $(FILES)))
# The analyser follows fewer paths through each function than by default, to stay quick.
TIDY = clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) -fno-caret-diagnostics \
       -Xclang -analyzer-config -Xclang max-nodes=30000

lint:
	@.ci/packages check build test lint
	@$(MAKE) $(AGAIN) --keep-going --output-sync lint-files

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

-include $(patsubst %.o,%.d,$(CORE) $(UI) $(MAIN) $(TESTS) $(FUZZ)) $(STAMPS:.ok=.d)
