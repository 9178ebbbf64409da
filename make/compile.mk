# The daemon, and the archive of its parts that tests and benchmarks link to.

FOLDERS := server api library decoder store renderer sky image base
LIBRARIES := glib-2.0 libcjson libmicrohttpd libcrypto libcurl libisal libpng libjpeg stb \
	libwebp libwebpmux OpenEXR libarchive libzstd lcms2 libexif libseccomp egl

# Asked for once, and only when something is compiled: the packages may not be there before.
library_cflags = $(eval library_cflags := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(library_cflags)
library_libs = $(eval library_libs := $(shell pkg-config --libs $(LIBRARIES)))$(library_libs)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Werror
CHECKS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer,\
	-D_FORTIFY_SOURCE=2 -fstack-protector-strong)
LANGUAGE = -std=c11 -D_GNU_SOURCE -DSKYBOXD_VERSION='"$(VERSION)"' -I. -isystem $(GLAD)/include \
	$(library_cflags)
COMPILE = $(CC) $(LANGUAGE) $(CHECKS) -fno-math-errno -pthread $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CHECKS) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed,-z,relro,-z,now

GLAD := build/glad
SOURCES := $(filter-out server/main.c,$(wildcard $(FOLDERS:%=%/*.c) $(FOLDERS:%=%/*/*.c)))
ASSETS := $(sort $(wildcard shaders/*.* shaders/*/*.* web/*.html web/*.css web/*.js web/*.svg \
	api/openapi.json config/presets.json config/effects/*/*))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/glad.o $(BUILD)/assets.o
ARCHIVE := $(BUILD)/libskyboxd.a

programs: $(BUILD)/skyboxd

$(BUILD)/skyboxd: $(BUILD)/server/main.o $(ARCHIVE)
	@echo "  LINK $@"
	@$(LINK) -o $@ $^ $(library_libs) -lm

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/%.o: %.c | $(GLAD)/src/gl.c
	@echo "  CC   $<"
	@mkdir -p $(@D)
	@$(COMPILE) $(WARNINGS) -MMD -MP -c -o $@ $<

$(GLAD)/src/gl.c: make/compile.mk
	@echo "  GLAD $@"
	@glad --quiet --reproducible --api gl:core=4.3 --extensions GL_ARB_gpu_shader_int64 \
		--out-path $(GLAD) c

$(BUILD)/glad.o: $(GLAD)/src/gl.c
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/assets.o: scripts/embed-assets $(ASSETS)
	@mkdir -p $(@D)
	@scripts/embed-assets $(ASSETS) | $(COMPILE) -x c -c -o $@ -

-include $(shell find $(addprefix $(BUILD)/,$(FOLDERS) client tests bench) -name '*.d' 2>/dev/null)
