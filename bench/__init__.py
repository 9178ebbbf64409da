"""Measures skyboxd beside OpenCV and ffmpeg. docs/speed.md gives the method."""
