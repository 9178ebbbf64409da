// The first halving reads three quarters of all that a chain is made from, so the commonest skies,
// 8-bit and of even size, take it in one step, from texels to averaged light.
#pragma once

#include "image/texel.h"
#include "sky/light.h"

// The mean light of each of the `count` 2x2 blocks in two rows that follow one another.
void halve_8_bit_rows(const Texel *rows, int count, Light *means);
