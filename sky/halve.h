// The first halving reads three quarters of all that a chain is made from, so even sizes take it in
// one step, from texels to averaged light.
#pragma once

#include "image/texel.h"
#include "sky/light.h"

// The mean light of each of the `count` 2x2 blocks in two rows that follow one another.
void halve_rows(const Texel *rows, int count, bool hdr, Light *means);
