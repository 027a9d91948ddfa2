/* Sizes in bytes. Every unit is a power of 1024, as in WSL. */
#pragma once

#include "shared/base/error.h"

#define KIB 1024LL
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define TIB (1024 * GIB)

/* For people: "7.8 GB". */
const char *size_text(long long bytes);

/* For WSL: exact, in the largest unit that divides it, as in "4608MB". */
const char *size_literal(long long bytes);

/* Reads a size as people type it ("10gb", "6 GB", "4.5G", "12GiB") and rounds it to whole MB.
 * A percentage is of `whole`, and is refused if that is 0. */
Error size_from_typed(const char *typed, long long whole, long long *bytes);

long long size_round_up(long long bytes, long long unit);
long long size_min(long long a, long long b);
long long size_max(long long a, long long b);
