/* One arena for the whole run, and growable lists on top of it. Not thread-safe. */
#pragma once

#include <stddef.h>

/* Returns zeroed memory that lives until the process ends. Out of memory ends the process. */
void *mem_alloc(size_t size) __attribute__((returns_nonnull));

/* Returns a copy with a zero byte after it. */
void *mem_copy(const void *data, size_t size) __attribute__((returns_nonnull));

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed list is empty. Append through one copy of a list only. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
    }

/* Appends a zeroed item and gives its address, which is good until the next append. */
#define LIST_ADD(list)                                                                             \
    ((list).items = mem_grow((list).items, (list).count, sizeof(*(list).items)),                   \
     &(list).items[(list).count++])

#define FOR_EACH(Type, item, list)                                                                 \
    for (Type *item = (list).items; item && item < (list).items + (list).count; item++)

/* Makes room for one item more. The capacity is not stored: it follows from the count. */
void *mem_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
