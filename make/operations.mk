# `make check-threads` runs the tests of concurrency under ThreadSanitizer.
# `make soak SOAK_MINUTES=20` keeps a daemon under mixed traffic, and watches for leaks.

SOAK_MINUTES ?= 20
SOAK := $(BUILD)/tests/soak/soak
FAULTY_DAEMON := $(BUILD)/tests/faulty/skyboxd
THREAD_TESTS := $(addprefix daemon/test_,concurrency overload deadlines) renderer/test_cache

.PHONY: check-threads soak

check-threads:
	@$(MAKE) $(JOBS) check SANITIZE=thread TEST_SOURCES='$(THREAD_TESTS:%=tests/%.c)'

soak: all
	@scripts/install-packages test
	@$(MAKE) --silent $(JOBS) $(SOAK)
	@SKYBOXD_BUILD=$(BUILD) $(SOAK) $(SOAK_MINUTES)

$(SOAK): %: %.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(library_libs) $(TEST_LIBS)

$(BUILD)/tests/daemon/test_crashes $(BUILD)/tests/daemon/test_faults: | $(FAULTY_DAEMON)

$(FAULTY_DAEMON): $(BUILD)/server/main.o $(BUILD)/tests/faulty/calls.o $(ARCHIVE)
	@$(LINK) -o $@ $^ $(library_libs) -lm

# Debian's nginx is unpacked rather than installed, since installing it starts a public server.
export TEST_NGINX := $(TOOLS)/nginx/usr/sbin/nginx

$(BUILD)/tests/daemon/s3_replicas: | $(TEST_NGINX)

$(TEST_NGINX): %/usr/sbin/nginx:
	@echo "Unpacking Debian's nginx in $*"
	@mkdir -p $*
	@cd $* && apt-get download -qq nginx && dpkg-deb --extract nginx_*.deb . && rm nginx_*.deb
