/* A hash table from text to a position in some list, for lists that are too long to search. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    const char *key;
    size_t position;
} IndexSlot;

/* A zeroed index is empty. Add through one copy of it only. */
typedef struct {
    IndexSlot *slots;
    size_t count, capacity;
} Index;

#define INDEX_NONE ((size_t)-1)

/* Returns INDEX_NONE for a key that was never put. */
size_t index_find(const Index *index, const char *key);

/* Replaces an earlier position. The key is not copied. */
void index_put(Index *index, const char *key, size_t position);
