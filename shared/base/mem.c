#include "base/mem.h"

#include "base/exit_code.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is a block of its own, so that the sanitizers see its bounds. */
typedef union Block {
    union Block *previous;
    max_align_t alignment;
} Block;

static Block *volatile newest_block;

void *mem_alloc(size_t size)
{
    Block *block = size < SIZE_MAX / 2 ? calloc(1, sizeof(Block) + size) : NULL;
    if (!block) {
        fputs("wslcuda: out of memory\n", stderr);
        exit(EXIT_INCOMPLETE);
    }
    block->previous = newest_block;
    newest_block = block;
    return block + 1;
}

void *mem_copy(const void *data, size_t size)
{
    void *copy = mem_alloc(size + 1);
    if (size > 0)
        memcpy(copy, data, size);
    return copy;
}

void *mem_grow(void *items, size_t count, size_t item_size)
{
    enum { FIRST_CAPACITY = 4 };
    if (count == 0)
        return mem_alloc(FIRST_CAPACITY * item_size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    return memcpy(mem_alloc(2 * count * item_size), items, count * item_size);
}
