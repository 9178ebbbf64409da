# `make install PREFIX=/usr DESTDIR=stage`, `make uninstall` and `make deb`.
# `make check-install` proves both ways of installing on a bare Debian, and needs root.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/skyboxd
UNITDIR ?= $(PREFIX)/lib/systemd/system
CONFIGDIR ?= $(if $(filter /usr /usr/,$(PREFIX)),,$(PREFIX))/etc/skyboxd
MAINTAINER ?= The skyboxd authors <$(or $(shell git config user.email),$(shell git log -1 --format=%ae))>

INSTALLED_CONFIG = $(DESTDIR)$(CONFIGDIR)/skyboxd.json
DEB_FOLDER := $(BUILD)/deb/skyboxd

# Takes a file with @NAMES@ to standard output.
fill_in = sed $(foreach name,$(1),-e 's|@$(name)@|$($(name))|g')

# Installs a file from standard input.
install_text = install -D -m 644 /dev/stdin "$(DESTDIR)$(1)"

.PHONY: install install-built uninstall deb check-install

install: all
	@scripts/install-packages install
	@$(MAKE) install-built

install-built: $(BUILD)/skyboxd.man $(BUILD)/skybox.man
	install -D -t "$(DESTDIR)$(BINDIR)" $(BUILD)/skyboxd $(BUILD)/skybox
	@$(call fill_in,CONFIGDIR DOCDIR) $(BUILD)/skyboxd.man | $(call install_text,$(MANDIR)/man8/skyboxd.8)
	@$(call fill_in,DOCDIR) $(BUILD)/skybox.man | $(call install_text,$(MANDIR)/man1/skybox.1)
	@$(call fill_in,BINDIR CONFIGDIR) packaging/skyboxd.service.in | \
		$(call install_text,$(UNITDIR)/skyboxd.service)
	@install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" LICENSE $(wildcard docs/*.*)
	@install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/pictures" docs/pictures/*
	@[ -e "$(INSTALLED_CONFIG)" ] || install -D -m 644 config/skyboxd.json "$(INSTALLED_CONFIG)"

# The skies stay, and so does a configuration that has been edited.
uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/skyboxd" "$(DESTDIR)$(BINDIR)/skybox" \
		"$(DESTDIR)$(MANDIR)/man8/skyboxd.8" "$(DESTDIR)$(MANDIR)/man1/skybox.1" \
		"$(DESTDIR)$(UNITDIR)/skyboxd.service"
	@for file in LICENSE $(patsubst docs/%,%,$(wildcard docs/*.* docs/pictures/*)); do \
		rm -f "$(DESTDIR)$(DOCDIR)/$$file"; done
	@! cmp -s config/skyboxd.json "$(INSTALLED_CONFIG)" || rm "$(INSTALLED_CONFIG)"
	@rmdir "$(DESTDIR)$(DOCDIR)/pictures" "$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(CONFIGDIR)" 2>/dev/null || true

$(BUILD)/%.man: $(BUILD)/% packaging/man/%.h2m
	@echo "  MAN  $@"
	@help2man --no-info --section $(if $(filter skyboxd,$*),8,1) --include packaging/man/$*.h2m \
		--output $@ $<

deb: DATE = $(shell date -R)
deb: all
	@scripts/install-packages install deb
	@rm -rf $(dir $(DEB_FOLDER)) && mkdir -p $(DEB_FOLDER)
	@cp -r packaging/debian $(DEB_FOLDER)
	@$(call fill_in,VERSION MAINTAINER DATE) -i $(DEB_FOLDER)/debian/*
	@cd $(DEB_FOLDER) && CHECKOUT="$(CURDIR)" DEB_BUILD_OPTIONS=noautodbgsym DH_QUIET=1 \
		dpkg-buildpackage --build=binary --no-sign --no-pre-clean --no-check-builddeps >../log 2>&1 \
		|| { cat ../log; exit 1; }
	@mv $(BUILD)/deb/*.deb $(BUILD) && ls $(BUILD)/skyboxd_$(VERSION)_*.deb

check-install: deb | container-packages $(BARE_DEBIAN)
	@scripts/container/check-install $(BARE_DEBIAN) $(BUILD)/skyboxd_$(VERSION)_*.deb
