// Where Mesa keeps the shaders that it has compiled.
#pragma once

// Puts it under `data` unless XDG_CACHE_HOME is set, since the home directory may well be
// read-only. Call it before there are threads.
void shader_cache_prepare(const char *data);
