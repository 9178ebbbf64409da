# `make bench FACES="dir dir" ONLY="png cold"` measures the daemon beside its peers.
# PUBLISH=1 puts the results in docs/speed.md.

# Debian's Python packages are for Debian's Python, whatever else is first on the PATH.
PYTHON := /usr/bin/python3

.PHONY: bench
bench: all
	@scripts/install-packages bench
	@$(MAKE) --silent $(JOBS) $(BUILD)/bench/settle
	@OPENCV_IO_ENABLE_OPENEXR=1 $(PYTHON) -B -m bench --build $(BUILD) --faces $(FACES) \
		--only $(ONLY) $(if $(PUBLISH),--publish docs/speed.md)

$(BUILD)/bench/settle: %: %.o $(ARCHIVE)
	@$(LINK) -o $@ $^ $(library_libs) -lm
