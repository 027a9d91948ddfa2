/* base/mem.h with memory that can be freed, and with no header in front of a block, so that ASan
 * sees both of its ends. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void **blocks;
static size_t block_count, block_capacity, kept_count;

void *mem_alloc(size_t size)
{
    if (block_count == block_capacity) {
        block_capacity = 2 * block_capacity + 1024;
        blocks = realloc(blocks, block_capacity * sizeof *blocks);
    }
    void *block = calloc(1, size);
    REQUIRE(blocks && block);
    return blocks[block_count++] = block;
}

void *mem_copy(const void *data, size_t size)
{
    return size > 0 ? memcpy(mem_alloc(size + 1), data, size) : mem_alloc(1);
}

/* A short list has no room to spare, so that a read past its end shows. */
void *mem_grow(void *items, size_t count, size_t item_size)
{
    enum { SHORT = 16 };
    if (count >= SHORT && (count & (count - 1)) != 0)
        return items;
    void *larger = mem_alloc((count < SHORT ? count + 1 : 2 * count) * item_size);
    return count > 0 ? memcpy(larger, items, count * item_size) : larger;
}

void arena_keep_all(void)
{
    kept_count = block_count;
}

void arena_free_the_rest(void)
{
    while (block_count > kept_count)
        free(blocks[--block_count]);
}
