# The command line. It takes the server's rules for names, but none of its decoders.

CLIENT_SOURCES := $(wildcard client/*.c client/*/*.c) \
	$(addprefix sky/,names.c cube.c pack/items.c pack/paths.c) \
	$(addprefix base/,bytes.c digest.c error.c files.c json.c parallel.c)

programs: $(BUILD)/skybox

$(BUILD)/skybox: $(CLIENT_SOURCES:%.c=$(BUILD)/%.o)
	@echo "  LINK $@"
	@$(LINK) -o $@ $^ $(library_libs) -lm
