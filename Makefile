# `make run` serves, `make test` tests. Both install the Debian packages that are missing.
# SANITIZE=address,undefined or SANITIZE=thread builds a checked copy in a folder of its own.

VERSION := 0.1.0
comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
MAKEFLAGS += --no-print-directory
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# What the checks download, such as a bare Debian. TOOLS_CACHE keeps it outside the tree.
TOOLS := $(abspath $(or $(TOOLS_CACHE),build/tools))

# For an ONLY that picks nothing. It takes what was looked for, and what its path starts with.
refuse_only = $(error ONLY=$(ONLY) picks nothing: there is no $(1) at $(2)$(ONLY)*)

.PHONY: all run test check programs lint format clean
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@scripts/install-packages build
	@$(MAKE) $(JOBS) programs

run: all
	$(BUILD)/skyboxd $(ARGS)

test:
	@scripts/install-packages build test
	@$(MAKE) $(JOBS) check

clean:
	rm -rf build

include make/compile.mk make/client.mk make/test.mk make/s3.mk make/container.mk make/web.mk
include make/install.mk make/lint.mk make/fuzz.mk make/bench.mk make/gallery.mk
include make/operations.mk
