#include "shared/base/index.h"

#include "shared/base/bytes.h"

/* The capacity is a power of two, and at least half of the slots are free. */
static IndexSlot *slot_for(const Index *index, const char *key)
{
    size_t at = bytes_hash(bytes_of(key)) & (index->capacity - 1);
    while (index->slots[at].key && !str_eq(index->slots[at].key, key))
        at = (at + 1) & (index->capacity - 1);
    return &index->slots[at];
}

size_t index_find(const Index *index, const char *key)
{
    const IndexSlot *slot = index->count > 0 ? slot_for(index, key) : NULL;
    return slot && slot->key ? slot->position : INDEX_NONE;
}

static void grow(Index *index)
{
    enum { FIRST_CAPACITY = 64 };
    Index old = *index;
    index->capacity = old.capacity > 0 ? 2 * old.capacity : FIRST_CAPACITY;
    index->slots = mem_alloc(index->capacity * sizeof(IndexSlot));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *slot_for(index, old.slots[i].key) = old.slots[i];
}

void index_put(Index *index, const char *key, size_t position)
{
    if (2 * index->count >= index->capacity)
        grow(index);
    IndexSlot *slot = slot_for(index, key);
    index->count += !slot->key;
    *slot = (IndexSlot){key, position};
}
