# `make lint ONLY=image/` checks the files whose paths start that way.

C_FILES := $(filter $(ONLY)%,$(foreach folder,$(FOLDERS) client tests bench,\
	$(wildcard $(folder)/*.[ch] $(folder)/*/*.[ch])))
PYTHON_FILES := $(filter $(ONLY)%,$(wildcard bench/*.py bench/*/*.py))
SCRIPTS = $(filter $(ONLY)%,$(shell grep -rlsE --exclude-dir=node_modules '^.!/.*sh$$' \
	.ci scripts tests packaging))

lint: $(patsubst %.c,build/lint/%.ok,$(filter %.c,$(C_FILES)))
	$(if $(C_FILES)$(SCRIPTS)$(PYTHON_FILES),,$(call refuse_only,C$(comma) shell or Python file))
	@$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))
	@$(if $(SCRIPTS),shellcheck --external-sources $(SCRIPTS))
	@$(if $(PYTHON_FILES),black --quiet --check --diff $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),flake8 $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),mypy --no-error-summary $(PYTHON_FILES))

build/lint/%.ok: %.c .clang-tidy | $(GLAD)/src/gl.c
	@echo "  TIDY $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics
	@touch $@

format:
	@$(if $(C_FILES),clang-format -i $(C_FILES))
	@$(if $(PYTHON_FILES),black --quiet $(PYTHON_FILES))
