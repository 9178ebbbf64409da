# `make lint ONLY=image/` checks the files whose paths start that way.

C_FILES := $(filter $(ONLY)%,$(foreach folder,$(FOLDERS) client tests bench,\
	$(wildcard $(folder)/*.[ch] $(folder)/*/*.[ch])))

lint: $(patsubst %.c,build/lint/%.ok,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)

build/lint/%.ok: %.c .clang-tidy | $(GLAD)/src/gl.c
	@echo "  TIDY $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics
	@touch $@

format:
	@clang-format -i $(C_FILES)
