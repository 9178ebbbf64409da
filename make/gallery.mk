# `make gallery` draws the README's pictures again.

.PHONY: gallery
gallery: all
	@scripts/install-packages gallery
	@scripts/draw-gallery $(BUILD)/skyboxd docs/pictures
