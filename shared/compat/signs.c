#include "shared/compat/signs.h"

#include <stdint.h>
#include <string.h>

enum { SLOT_BITS = 10, SIEVE_BITS = 15, ESCAPE = 0x1B, FIRST_WIDE_BYTE = 0x80 };

typedef struct Sign Sign;

struct Sign {
    const KnownError *error;
    const KnownNoise *noise;
    const char *pattern;
    uint64_t key;     /* Some of its letters, which every line that it matches has too. */
    const Sign *next; /* In the same slot. */
    size_t rank;
};

struct SignIndex {
    unsigned char letters[256];    /* What a plain byte counts as, or 0. */
    bool is_used[1 << SIEVE_BITS]; /* Finer than the slots, and small enough for the cache. */
    const Sign *slots[1 << SLOT_BITS];
    size_t sign_count;
    uint64_t *tried_in, line_number; /* For each rank, the last line that it was tried on. */
    char *reduced;
};

size_t colour_code_size(Bytes line, size_t offset)
{
    if (line.data[offset] != ESCAPE || offset + 1 == line.size || line.data[offset + 1] != '[')
        return 0;
    size_t end = offset + 2;
    while (end < line.size && !char_is_letter((unsigned char)line.data[end]))
        end++;
    return end - offset + (end < line.size);
}

/* The bytes of a colour code, a byte-order mark, a hard space, or typographic or full-width
 * punctuation. */
static size_t ignored_size(Bytes line, size_t offset)
{
    static const char *const starts[] = {"\xE2\x80", "\xEF\xBC", "\xEF\xBB", "\xE3\x80"};
    const char *at = line.data + offset;
    size_t left = line.size - offset;
    if (left >= 2 && memcmp(at, "\xC2\xA0", 2) == 0)
        return 2;
    for (size_t i = 0; left >= 3 && i < COUNT_OF(starts); i++)
        if (at[0] == starts[i][0] && at[1] == starts[i][1])
            return 3;
    return colour_code_size(line, offset);
}

static unsigned char letter_of(unsigned byte)
{
    if (char_is_letter(byte))
        return (unsigned char)(byte | ('a' - 'A'));
    return char_is_digit(byte) || byte >= FIRST_WIDE_BYTE ? (unsigned char)byte : 0;
}

static const char *pattern_of(const char *sign)
{
    Buffer pattern = {0};
    for (const unsigned char *c = (const unsigned char *)sign; *c; c++) {
        if (strchr("*#^$", *c))
            buffer_add_char(&pattern, *c);
        else if (letter_of(*c))
            buffer_add_char(&pattern, letter_of(*c));
    }
    return buffer_text(&pattern);
}

static uint64_t key_with(uint64_t key, char letter)
{
    return (key << 8 | (unsigned char)letter) & ((1ULL << 8 * SIGN_KEY_SIZE) - 1);
}

static size_t hash_of(uint64_t key, int bits)
{
    return (size_t)(key * 0x9E3779B97F4A7C15ULL >> (64 - bits));
}

/* Of the sign's possible keys, the one whose letters are rarest, so that few lines have it. */
static uint64_t key_of(const char *pattern)
{
    static const char commonest_first[] = "e0tr1aoinsc2lud";
    uint64_t best = 0;
    size_t best_rarity = 0;
    for (const char *start = pattern; *start; start++) {
        if (strcspn(start, "*#") < SIGN_KEY_SIZE)
            continue;
        uint64_t key = 0;
        size_t rarity = 1;
        for (size_t i = 0; i < SIGN_KEY_SIZE; i++) {
            key = key_with(key, start[i]);
            const char letter[] = {start[i], 0};
            rarity += strcspn(commonest_first, letter);
        }
        if (rarity > best_rarity) {
            best = key;
            best_rarity = rarity;
        }
    }
    return best;
}

static void add_sign(SignIndex *index, Sign sign, const char *text)
{
    sign.pattern = pattern_of(text);
    sign.key = key_of(sign.pattern);
    sign.rank = index->sign_count++;
    size_t slot = hash_of(sign.key, SLOT_BITS);
    sign.next = index->slots[slot];
    Sign *kept = mem_alloc(sizeof *kept);
    *kept = sign;
    index->slots[slot] = kept;
    index->is_used[hash_of(sign.key, SIEVE_BITS)] = true;
}

SignIndex *signs_index(size_t longest_line)
{
    SignIndex *index = mem_alloc(sizeof *index);
    for (unsigned byte = 0; byte < FIRST_WIDE_BYTE; byte++)
        index->letters[byte] = letter_of(byte);
    FOR_ROWS (KnownNoise, noise, known_noise)
        add_sign(index, (Sign){.noise = noise}, noise->sign);
    FOR_ROWS (KnownError, error, known_errors) {
        FOR_EACH (const char *const, sign, error->signs)
            add_sign(index, (Sign){.error = error}, *sign);
    }
    index->tried_in = mem_alloc(index->sign_count * sizeof *index->tried_in);
    index->reduced = mem_alloc(longest_line + sizeof "^$");
    return index;
}

/* Writes the line's letters and digits between ^ and $. */
static void reduce(const SignIndex *index, Bytes line, char *out)
{
    *out++ = '^';
    for (size_t i = 0; i < line.size; i++) {
        unsigned char byte = (unsigned char)line.data[i];
        if (byte < FIRST_WIDE_BYTE && byte != ESCAPE) {
            *out = (char)index->letters[byte];
            out += index->letters[byte] != 0;
            continue;
        }
        size_t ignored = ignored_size(line, i);
        if (ignored > 0)
            i += ignored - 1;
        else if (byte != ESCAPE)
            *out++ = (char)byte;
    }
    *out++ = '$';
    *out = 0;
}

/* Matches the pattern up to its next *, and returns where the text goes on, or NULL. */
static const char *after_piece(const char *text, const char *piece)
{
    enum { LONGEST_NUMBER = 40 };
    for (; *piece && *piece != '*'; piece++) {
        if (*piece != '#') {
            if (*text++ != *piece)
                return NULL;
            continue;
        }
        const char *start = text;
        while (char_is_digit((unsigned char)*text) && text - start < LONGEST_NUMBER)
            text++;
        if (text == start)
            return NULL;
    }
    return text;
}

/* Returns where the match ends, or NULL. */
static const char *find_pattern(const char *text, const char *pattern)
{
    for (const char *piece = pattern; piece && text; piece = str_behind(piece, "*")) {
        const char *end = NULL;
        for (const char *start = strchr(text, *piece); start && !end;
             start = strchr(start + 1, *piece))
            end = after_piece(start, piece);
        text = end;
    }
    return text;
}

SignMatch signs_match(SignIndex *index, Bytes line)
{
    reduce(index, line, index->reduced);
    index->line_number++;
    SignMatch match = {0};
    size_t best_rank = index->sign_count;
    uint64_t key = 0;
    for (const char *letter = index->reduced; *letter; letter++) {
        key = key_with(key, *letter);
        if (!index->is_used[hash_of(key, SIEVE_BITS)])
            continue;
        for (const Sign *sign = index->slots[hash_of(key, SLOT_BITS)]; sign; sign = sign->next) {
            if (sign->key != key || sign->rank > best_rank ||
                index->tried_in[sign->rank] == index->line_number)
                continue;
            index->tried_in[sign->rank] = index->line_number;
            const char *end = find_pattern(index->reduced, sign->pattern);
            if (!end)
                continue;
            best_rank = sign->rank;
            match = (SignMatch){sign->error, sign->noise, (size_t)(end - index->reduced)};
        }
    }
    return match;
}

size_t signs_offset(Bytes line, size_t position)
{
    size_t offset = 0;
    while (offset < line.size && position > 0) {
        size_t ignored = ignored_size(line, offset);
        position -= ignored == 0 && letter_of((unsigned char)line.data[offset]);
        offset += ignored > 0 ? ignored : 1;
    }
    return offset;
}
