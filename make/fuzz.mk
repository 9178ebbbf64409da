# `make fuzz FUZZ_SECONDS=600` runs each libFuzzer target tests/fuzz/fuzz_NAME.c for that long, under
# ASan and UBSan. `ONLY=NAME` picks some. tests/fuzz/harness.h says how to write one.

FUZZ_SECONDS ?= 10
FUZZ_SOURCES := $(wildcard tests/fuzz/fuzz_*.c)
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(filter tests/fuzz/fuzz_$(ONLY)%,$(FUZZ_SOURCES)))
FUZZ_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(FUZZ_SOURCES),$(wildcard tests/fuzz/*.c)))

.PHONY: fuzz run-fuzzers

fuzz:
	@scripts/install-packages build test fuzz
	@$(MAKE) $(JOBS) run-fuzzers BUILD=build/fuzz CC=clang SANITIZE=address,undefined \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'

run-fuzzers: $(FUZZERS:%=%.run)
	$(if $(FUZZERS),,$(call refuse_only,fuzz target,tests/fuzz/fuzz_))

$(FUZZERS): %: %.o $(FUZZ_SUPPORT) $(TEST_SUPPORT) $(ARCHIVE)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(library_libs) $(TEST_LIBS)

# The corpus grows from run to run. An input that fails is saved beside the target, which replays it.
.PHONY: $(FUZZERS:%=%.run)
$(FUZZERS:%=%.run): %.run: %
	@mkdir -p $*.corpus
	@FUZZ_SEED_FOLDER=$*.corpus $* -max_total_time=$(FUZZ_SECONDS) -timeout=10 -print_final_stats=1 \
		-artifact_prefix=$*- $*.corpus >$*.log 2>&1 || { tail -n 60 $*.log; exit 1; }
	@awk '/^stat::number_of_executed_units/ { print "  FUZZ $(*F): " $$2 " inputs tried, no fault" }' $*.log
