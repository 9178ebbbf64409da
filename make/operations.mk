# `make soak SOAK_MINUTES=20` keeps a daemon under mixed traffic, and watches for leaks.

SOAK_MINUTES ?= 20
SOAK := $(BUILD)/tests/soak/soak

.PHONY: soak

soak: all
	@scripts/install-packages test
	@$(MAKE) --silent $(JOBS) $(SOAK)
	@SKYBOXD_BUILD=$(BUILD) $(SOAK) $(SOAK_MINUTES)

$(SOAK): %: %.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(library_libs) $(TEST_LIBS)
