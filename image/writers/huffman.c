#include "image/writers/huffman.h"

#include <glib.h>
#include <string.h>

enum { DEFLATE_MAX_LENGTH = 15 };

// One stable pass of a radix sort. qsort() would take longer than all the rest of a small picture.
static void sort_by_byte(const uint16_t *counts, int shift, const uint16_t *symbols, int used,
                         uint16_t *sorted) {
    uint16_t starts[257] = {0};
    for (int i = 0; i < used; i++)
        starts[1 + (counts[symbols[i]] >> shift & 255)]++;
    for (int byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (int i = 0; i < used; i++)
        sorted[starts[counts[symbols[i]] >> shift & 255]++] = symbols[i];
}

// Huffman's algorithm on leaves of rising weight, after which it adds the inner nodes. Those come
// out in rising order too, so the lightest node is always at the head of one of the two lists.
static void find_depths(uint32_t *weights, int leaves, uint8_t *depths) {
    uint16_t parents[2 * HUFFMAN_MAX_SYMBOLS];
    int root = 2 * leaves - 2, leaf = 0, inner = leaves;
    for (int node = leaves; node <= root; node++) {
        weights[node] = 0;
        for (int i = 0; i < 2; i++) {
            int child = leaf < leaves && (inner == node || weights[leaf] <= weights[inner])
                            ? leaf++
                            : inner++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    depths[root] = 0;
    for (int node = root - 1; node >= 0; node--)
        depths[node] = depths[parents[node]] + 1;
}

static uint16_t reverse_bits(unsigned bits, int length) {
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return __builtin_bswap16(bits) >> (16 - length);
}

// The canonical code: shorter before longer, and in the symbols' order within a length.
static void assign_bits(HuffmanCode *codes, int symbols) {
    unsigned of_length[DEFLATE_MAX_LENGTH + 1] = {0}, next[DEFLATE_MAX_LENGTH + 1] = {0};
    for (int symbol = 0; symbol < symbols; symbol++)
        of_length[codes[symbol].length]++;
    for (int length = 2; length <= DEFLATE_MAX_LENGTH; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) << 1;
    for (HuffmanCode *code = codes; code < codes + symbols; code++)
        if (code->length)
            code->bits = reverse_bits(next[code->length]++, code->length);
}

void huffman_build(const uint16_t *counts, int symbols, int max_length, HuffmanCode *codes) {
    uint16_t rarest_first[HUFFMAN_MAX_SYMBOLS] = {0}, half_sorted[HUFFMAN_MAX_SYMBOLS] = {0};
    int used = 0;
    for (int symbol = 0; symbol < symbols; symbol++)
        if (counts[symbol])
            rarest_first[used++] = symbol;
    g_assert(used >= 2);
    sort_by_byte(counts, 0, rarest_first, used, half_sorted);
    sort_by_byte(counts, 8, half_sorted, used, rarest_first);

    // Raising the rarest symbols' weights flattens a tree that is too deep.
    uint32_t weights[2 * HUFFMAN_MAX_SYMBOLS];
    uint8_t depths[2 * HUFFMAN_MAX_SYMBOLS];
    uint32_t least = 1;
    do {
        for (int i = 0; i < used; i++)
            weights[i] = MAX(counts[rarest_first[i]], least);
        find_depths(weights, used, depths);
        least *= 2;
    } while (depths[0] > max_length);

    memset(codes, 0, symbols * sizeof *codes);
    for (int i = 0; i < used; i++)
        codes[rarest_first[i]].length = depths[i];
    assign_bits(codes, symbols);
}
