#include "image/writers/deflate.h"

#include <endian.h>
#include <glib.h>
#include <string.h>

#include "base/cloned.h"
#include "image/writers/huffman.h"

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = HUFFMAN_MAX_SYMBOLS,
    MIN_MATCH = 3,
    MAX_MATCH = 258,
    SHORTEST_RUN = 24, // taking shorter ones too saves 3% of the bytes for a fifth more time
    MAX_PUT = 56,      // bits, which with an unfinished byte fit in 64
    MAX_CODE_LENGTH = MAX_PUT / 4,
    SAMPLES = 4096, // of a band's literals, or up to twice as many
    MAX_HEADER_BYTES = 512,
};

// The hot loops keep it in registers, so every function that takes one is inlined.
typedef struct {
    uint8_t *next;
    uint64_t bits;
    unsigned count;
} BitWriter;

#define INLINE static inline __attribute__((always_inline))

// At most MAX_PUT bits. Stores eight bytes, however few it fills.
INLINE void put_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    writer->bits |= bits << writer->count;
    writer->count += count;
    uint64_t stored = htole64(writer->bits);
    memcpy(writer->next, &stored, 8);
    writer->next += writer->count / 8;
    writer->bits >>= writer->count & 56;
    writer->count %= 8;
}

// A symbol and the extra bits that follow its code.
typedef struct {
    uint16_t symbol;
    uint8_t extra, extra_count;
} Token;

INLINE void put_token(BitWriter *writer, const HuffmanCode *codes, Token token) {
    HuffmanCode code = codes[token.symbol];
    put_bits(writer, code.bits | (uint64_t)token.extra << code.length,
             code.length + token.extra_count);
}

// Takes one match off a run of `*left` bytes, never leaving too few for another. Its extra bits end
// with the distance, which is always 1: a code of one zero bit.
INLINE Token take_match(size_t *left) {
    size_t length = *left >= MAX_MATCH + MIN_MATCH ? MAX_MATCH
                    : *left > MAX_MATCH            ? *left - MIN_MATCH
                                                   : *left;
    *left -= length;
    if (length == MAX_MATCH)
        return (Token){285, 0, 1};
    unsigned above = length - MIN_MATCH, extra_count = 29 - __builtin_clz(above | 4);
    return (Token){257 + 4 * extra_count + (above >> extra_count),
                   above & ((1u << extra_count) - 1), extra_count + 1};
}

INLINE uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, 8);
    return le64toh(word);
}

// The next of a sequence from 0 to `range` - 1 that is evenly spread and has no period.
INLINE size_t scatter(uint32_t *state, size_t range) {
    *state += 0x9E3779B9; // the golden ratio's fraction
    return (uint64_t)*state * range >> 32;
}

// A run saves about a bit a zero, but costs mispredicted branches, which can double the time of a
// photograph. So runs are left alone unless a good share of the band lies in them.
static bool runs_would_pay(Bytes band) {
    enum { PROBES = 256, ENOUGH = PROBES / 5 };
    if (band.size < SAMPLES)
        return true;
    uint32_t state = 0;
    int hits = 0;
    for (int i = 0; i < PROBES; i++)
        hits += !word_at(band.data + scatter(&state, band.size - 8));
    return hits >= ENOUGH;
}

// Where stretches of whole words of zeros start and end, in turn. Returns how many there are.
// No branch depends on the bytes, since in a smooth sky none could be predicted.
INLINE size_t find_zero_words(Bytes band, uint32_t *edges) {
    size_t count = 0, at = 8;
    bool was_zero = false;
#pragma GCC unroll 4
    for (; at + 8 <= band.size; at += 8) {
        bool zero = !word_at(band.data + at);
        edges[count] = at;
        count += zero ^ was_zero;
        was_zero = zero;
    }
    edges[count] = at;
    return (count + 1) / 2;
}

// Widens those to where their zeros really start and end, and keeps the ones that are worth their
// time. Returns how many runs there are.
CLONED static size_t find_runs(Bytes band, Deflater *deflater) {
    size_t count = 0, found = find_zero_words(band, deflater->edges);
    for (size_t i = 0; i < found; i++) {
        size_t start = deflater->edges[2 * i], end = deflater->edges[2 * i + 1];
        start -= __builtin_clzll(word_at(band.data + start - 8) | 1) / 8 - 1;
        if (end + 8 <= band.size)
            end += __builtin_ctzll(word_at(band.data + end)) / 8;
        deflater->runs[count] = (ZeroRun){start, end};
        count += end - start >= SHORTEST_RUN;
    }
    return count;
}

// Counts every symbol of a band that has few, and otherwise about one in `step`. The steps vary,
// so that they cannot keep landing on one channel or column.
static void count_symbols(Bytes band, const ZeroRun *runs, size_t run_count, uint16_t *counts) {
    size_t literals = band.size;
    uint32_t matches[SYMBOLS] = {0};
    for (size_t i = 0; i < run_count; i++) {
        size_t left = runs[i].end - runs[i].start;
        literals -= left;
        while (left)
            matches[take_match(&left).symbol]++;
    }
    size_t step = MAX(literals / SAMPLES, 1);
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        counts[symbol] = symbol < END_OF_BLOCK ? step > 1 : (matches[symbol] + step - 1) / step;
    counts[END_OF_BLOCK] = 1;
    uint32_t state = 0;
    size_t at = 0;
    for (const ZeroRun *run = runs; run <= runs + run_count; run++) {
        for (; at < run->start; at += 1 + scatter(&state, 2 * step - 1))
            counts[band.data[at]]++;
        at += run->end - run->start;
    }
}

// The code lengths in the header's own alphabet, where 16 to 18 are repeats. Returns how many.
static int tokenize_lengths(const uint8_t *lengths, int count, Token *tokens) {
    int used = 0;
    for (int at = 0, same; at < count; at += same) {
        for (same = 1; at + same < count && same < 138 && lengths[at + same] == lengths[at];)
            same++;
        if (lengths[at] == 0 && same >= 3) {
            tokens[used++] = same >= 11 ? (Token){18, same - 11, 7} : (Token){17, same - 3, 3};
        } else if (at > 0 && lengths[at] == lengths[at - 1] && same >= 3) {
            same = MIN(same, 6);
            tokens[used++] = (Token){16, same - 3, 2};
        } else {
            same = 1;
            tokens[used++] = (Token){lengths[at], 0, 0};
        }
    }
    return used;
}

static void put_header(BitWriter *writer, const HuffmanCode *codes, bool last) {
    enum { DYNAMIC_BLOCK = 2, LENGTH_SYMBOLS = 19, MAX_LENGTH_CODE = 7 };
    static const uint8_t order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[SYMBOLS + 1];
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        lengths[symbol] = codes[symbol].length;
    lengths[SYMBOLS] = 1; // of the one distance

    Token tokens[SYMBOLS + 1];
    int token_count = tokenize_lengths(lengths, SYMBOLS + 1, tokens);
    uint16_t counts[LENGTH_SYMBOLS] = {0};
    for (int i = 0; i < token_count; i++)
        counts[tokens[i].symbol]++;
    HuffmanCode length_codes[LENGTH_SYMBOLS];
    huffman_build(counts, LENGTH_SYMBOLS, MAX_LENGTH_CODE, length_codes);

    put_bits(writer, last, 1);
    put_bits(writer, DYNAMIC_BLOCK, 2);
    put_bits(writer, SYMBOLS - 257, 5);
    put_bits(writer, 0, 5); // distances, less one
    put_bits(writer, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(writer, length_codes[order[i]].length, 3);
    for (int i = 0; i < token_count; i++)
        put_token(writer, length_codes, tokens[i]);
}

typedef struct {
    uint64_t bits;
    unsigned count;
} Bits;

// The codes of the first `count` of four bytes. An entry has its code in the top bits and its
// length in the lowest, so that one load serves both to shift the earlier codes down and to add
// the new one.
INLINE Bits join_codes(const uint64_t *entries, const uint8_t *bytes, ptrdiff_t count) {
    uint64_t codes = 0;
    unsigned length = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint64_t entry = entries[bytes[i]] & -(uint64_t)(i < count);
        codes = codes >> (entry & 63) | entry;
        length += entry;
    }
    return (Bits){codes >> (-length & 63), length};
}

INLINE void put_pair(BitWriter *writer, Bits first, Bits second) {
    if (G_LIKELY(first.count + second.count <= MAX_PUT)) {
        put_bits(writer, first.bits | second.bits << first.count, first.count + second.count);
    } else {
        put_bits(writer, first.bits, first.count);
        put_bits(writer, second.bits, second.count);
    }
}

INLINE void put_literals(BitWriter *writer, const uint64_t *entries, const uint8_t *at,
                         const uint8_t *end) {
    for (; end - at >= 8; at += 8)
        put_pair(writer, join_codes(entries, at, 4), join_codes(entries, at + 4, 4));
    put_pair(writer, join_codes(entries, at, end - at), join_codes(entries, at + 4, end - at - 4));
}

CLONED static BitWriter put_symbols(BitWriter writer, Bytes band, const ZeroRun *runs,
                                    size_t run_count, const HuffmanCode *codes) {
    uint64_t entries[256];
    for (int byte = 0; byte < 256; byte++)
        entries[byte] =
            (uint64_t)codes[byte].bits << (-codes[byte].length & 63) | codes[byte].length;
    const uint8_t *at = band.data;
    for (const ZeroRun *run = runs; run <= runs + run_count; run++) {
        put_literals(&writer, entries, at, band.data + run->start);
        for (size_t left = run->end - run->start; left;)
            put_token(&writer, codes, take_match(&left));
        at = band.data + run->end;
    }
    put_token(&writer, codes, (Token){.symbol = END_OF_BLOCK});
    return writer;
}

size_t deflate_bound(size_t band_size) {
    return MAX_HEADER_BYTES + band_size * MAX_CODE_LENGTH / 8;
}

bool deflate_band(Deflater *deflater, Bytes band, bool last, Buffer *file, Error *error) {
    if (!buffer_reserve(file, deflate_bound(band.size), error))
        return false;
    ZeroRun *runs = deflater->runs;
    size_t run_count = runs_would_pay(band) ? find_runs(band, deflater) : 0;
    runs[run_count] = (ZeroRun){band.size, band.size}; // ends the last literals
    uint16_t counts[SYMBOLS];
    count_symbols(band, runs, run_count, counts);
    HuffmanCode codes[SYMBOLS];
    huffman_build(counts, SYMBOLS, MAX_CODE_LENGTH, codes);

    BitWriter writer = {file->data + file->size, deflater->bits, deflater->bit_count};
    put_header(&writer, codes, last);
    writer = put_symbols(writer, band, runs, run_count, codes);
    if (last)
        put_bits(&writer, 0, -writer.count % 8);
    file->size = writer.next - file->data;
    deflater->bits = writer.bits;
    deflater->bit_count = writer.count;
    return true;
}
