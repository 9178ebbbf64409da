# Proofs on a bare Debian 12, which is installed once under TOOLS_CACHE. They need root.
#   make check-image   builds the Dockerfile, and fetches a picture from a container
#   make check-bare    runs `make run`, then the BARE_TARGETS, on a clean copy of the tree

BARE_DEBIAN := $(TOOLS)/bookworm
BARE_TARGETS ?= test

.PHONY: check-image check-bare container-packages

check-image: | container-packages $(BARE_DEBIAN)
	@scripts/container/check-image $(BARE_DEBIAN)

check-bare: | container-packages $(BARE_DEBIAN)
	@scripts/container/check-bare $(BARE_DEBIAN) $(BARE_TARGETS)

container-packages:
	@[ "$$(id -u)" = 0 ] || { echo "The checks on a bare Debian must run as root." >&2; exit 1; }
	@scripts/install-packages container

$(BARE_DEBIAN): | container-packages
	@scripts/container/make-base $@
