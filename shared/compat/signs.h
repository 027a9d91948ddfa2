/* The signs of known errors and noise, indexed so that a line is looked at once.
 *
 * A sign matches by its letters and digits alone, in any case, so that cudaErrorNoDevice is
 * CUDA_ERROR_NO_DEVICE and colours and quotes do not matter. In a sign, * stands for any text,
 * # for a number, ^ for the line's start and $ for its end. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/data/error_lines.h"

/* Each sign needs this many letters and digits in a row. */
enum { SIGN_KEY_SIZE = 6 };

typedef struct SignIndex SignIndex;

/* At most one of the rows is set. */
typedef struct {
    const KnownError *error;
    const KnownNoise *noise;
    size_t position; /* Of the match, counted in the line's letters and digits. */
} SignMatch;

SignIndex *signs_index(size_t longest_line);

/* Noise wins, and then the first row. */
SignMatch signs_match(SignIndex *index, Bytes line);

/* Returns the offset in the line of a match's position. */
size_t signs_offset(Bytes line, size_t position);

/* Returns how many bytes a terminal's colour code takes at this offset, or 0. */
size_t colour_code_size(Bytes line, size_t offset);
