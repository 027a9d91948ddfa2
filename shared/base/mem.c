#include "shared/base/mem.h"

#include "shared/base/exit_code.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small allocations are cut from a chunk. Under ASan none is, so that it sees the bounds of each.
 */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_PIECE = 0 };
#else
enum { LARGEST_PIECE = 1024 };
#endif
enum { CHUNK_SIZE = 32768, ALIGNMENT = _Alignof(max_align_t) };

typedef union Block {
    union Block *previous;
    max_align_t alignment;
} Block;

static Block *volatile newest_block;

static void *new_block(size_t size)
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

void *mem_alloc(size_t size)
{
    static char *chunk;
    static size_t used;
    if (size == 0 || size > LARGEST_PIECE)
        return new_block(size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!chunk || used + size > CHUNK_SIZE) {
        chunk = new_block(CHUNK_SIZE);
        used = 0;
    }
    used += size;
    return chunk + used - size;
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
