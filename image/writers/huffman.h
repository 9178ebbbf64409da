// Huffman codes as deflate (RFC 1951) defines them.
#pragma once

#include <stdint.h>

enum { HUFFMAN_MAX_SYMBOLS = 286 };

typedef struct {
    uint16_t bits;  // in the order that they are written: the first is the lowest
    uint8_t length; // 0 for a symbol that does not occur
} HuffmanCode;

// Gives each symbol a code of at most `max_length` bits, from how often it occurs. At least two
// must occur, and at most 2^max_length.
void huffman_build(const uint16_t *counts, int symbols, int max_length, HuffmanCode *codes);
