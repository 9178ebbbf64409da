# Each tests/FOLDER/s3_NAME.c is a cmocka program that needs a real S3 server. `make check-s3` runs
# them beside one.

S3_TEST_SOURCES := $(filter tests/$(ONLY)%,$(wildcard tests/*/s3_*.c))
S3_TESTS := $(S3_TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: check-s3
check-s3: $(S3_TESTS) $(if $(filter-out tests/store/%,$(S3_TEST_SOURCES)),programs)
	$(if $(S3_TESTS),,$(call refuse_only,S3 test,tests/))
	@SKYBOXD_BUILD=$(BUILD) scripts/with-s3 scripts/run-tests $(S3_TESTS)

$(S3_TESTS): %: %.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(library_libs) $(TEST_LIBS)
