# Each tests/FOLDER/test_NAME.c is a cmocka program. `make check ONLY=image/` runs some of them.

TEST_SOURCES := $(filter tests/$(ONLY)%,$(wildcard tests/*/test_*.c))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)
TEST_LIBS := -lcmocka -lturbojpeg -lwebpdemux -lz -lm
TEST_SUPPORT := $(BUILD)/tests/libsupport.a

check: $(TESTS) $(if $(filter tests/daemon/% tests/client/%,$(TEST_SOURCES)),programs)
	$(if $(TESTS),,$(call refuse_only,test,tests/))
	@SKYBOXD_BUILD=$(BUILD) scripts/run-tests $(TESTS)

$(TEST_SUPPORT): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) rcsT $@ $^

$(TESTS): %: %.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(library_libs) $(TEST_LIBS)

# `make check-samples SAMPLES=folder` tries the real skies that tests/check-samples lists.
.PHONY: check-samples
check-samples: programs
	@scripts/install-packages test samples
	@scripts/with-daemon $(BUILD)/skyboxd tests/check-samples $(SAMPLES)
