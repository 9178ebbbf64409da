# The web page's checks, which need Node.js and Chromium. Nothing here is needed to build the page.

WEB_TOOLS := tests/web/node_modules/.bin
WEB_NODE := SKYBOXD_BUILD=$(BUILD) node

.PHONY: web-tools check-web bench-web page-picture

web-tools: all
	@scripts/install-packages web $(if $(shell command -v npm),,node)
	@$(MAKE) --silent tests/web/node_modules/.package-lock.json

tests/web/node_modules/.package-lock.json: tests/web/package-lock.json
	npm ci --prefix tests/web --ignore-scripts

check-web: web-tools
	$(WEB_TOOLS)/eslint --config tests/web/eslint.config.js --max-warnings 0 web tests/web
	$(WEB_TOOLS)/prettier --single-quote --print-width 100 --check "{web,tests/web}/**/*.js"
	$(WEB_TOOLS)/tsc --project tests/web
	$(WEB_NODE) --test tests/web/*.test.js

bench-web: web-tools
	@$(WEB_NODE) tests/web/tools/drag-speed.js

page-picture: web-tools
	@$(WEB_NODE) tests/web/tools/screenshot.js docs/pictures/page.jpg
