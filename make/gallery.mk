# `make gallery` draws the README's pictures again.

.PHONY: gallery
gallery: all
	@scripts/install-packages gallery
	@scripts/with-daemon $(BUILD)/skyboxd scripts/draw-gallery docs/pictures
