#include "tests/unit/facts_edit.h"

#include "shared/base/size.h"

#include <stdlib.h>
#include <string.h>

typedef LIST(char) AnyList;

typedef struct {
    StrList names;
    size_t used;
    const char *last_name, *value;
    unsigned hash;
} Edit;

static const char *next_name(Edit *edit)
{
    const char *name = edit->used < edit->names.count ? edit->names.items[edit->used++] : "";
    edit->last_name = name;
    edit->hash = (edit->hash ^ bytes_hash(bytes_of(name))) * 16777619U;
    return name;
}

static const Field *next_field(Edit *edit, const Schema *schema)
{
    const char *name = next_name(edit);
    size_t count = 0;
    for (; schema->fields[count].name; count++) {
        const Field *field = &schema->fields[count];
        if (field->record_names ? strlist_has(field->record_names(), name)
                                : str_eq(field->name, name))
            return field;
    }
    return count > 0 ? &schema->fields[(edit->hash >> 8) % count] : NULL;
}

/* Returns NULL if the list was emptied. A new record is as if read from an empty object. */
static void *next_item(Edit *edit, void *member, const Schema *schema)
{
    const char *name = next_name(edit);
    size_t size = schema ? schema->size : sizeof(char *);
    AnyList old;
    memcpy(&old, member, sizeof old);
    size_t index = strtoul(name, NULL, 10);
    index = index < old.count ? index : old.count;
    AnyList list = {0};
    if (*name != '-') {
        list = (AnyList){mem_alloc((old.count + 1) * size), old.count + (index == old.count)};
        memcpy(list.items, old.count > 0 ? old.items : "", old.count * size);
    }
    memcpy(member, &list, sizeof list);
    if (list.count > old.count && schema)
        schema_read(schema, NULL, list.items + index * size);
    return list.items ? list.items + index * size : NULL;
}

/* The name that led to the field also picks its record. */
static void *named_item(const Edit *edit, void *member, const Field *field)
{
    StrList names = field->record_names();
    size_t size = field->schema->size;
    size_t index = (edit->hash >> 16) % names.count;
    AnyList old;
    memcpy(&old, member, sizeof old);
    AnyList list = {mem_alloc(names.count * size), names.count};
    for (size_t i = 0; i < names.count; i++) {
        if (str_eq(names.items[i], edit->last_name))
            index = i;
        if (i < old.count)
            memcpy(list.items + i * size, old.items + i * size, size);
        else
            schema_read(field->schema, NULL, list.items + i * size);
    }
    memcpy(member, &list, sizeof list);
    return list.items + index * size;
}

static unsigned enum_value(const char *const *names, const char *value)
{
    unsigned count = 0;
    for (; names[count]; count++)
        if (str_eq(names[count], value))
            return count;
    return count > 0 ? (unsigned char)*value % count : 0;
}

static void edit_record(Edit *edit, const Schema *schema, void *record)
{
    const Field *field = next_field(edit, schema);
    void *member = (char *)record + field->offset;
    if (field->record_names)
        member = named_item(edit, member, field);
    else if (field->type == FIELD_TEXTS || field->type == FIELD_RECORDS)
        member = next_item(edit, member, field->schema);
    if (!member)
        return;
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = !strchr("f0", *edit->value);
        break;
    case FIELD_NUMBER:
        *(long long *)member = size_max(
            size_min(strtoll(edit->value, NULL, 10), SCHEMA_NUMBER_LIMIT), -SCHEMA_NUMBER_LIMIT);
        break;
    case FIELD_TEXT:
    case FIELD_TEXTS:
        *(const char **)member = edit->value;
        break;
    case FIELD_BYTES:
        *(Bytes *)member = bytes_of(edit->value);
        break;
    case FIELD_ENUM:
        *(unsigned *)member = enum_value(field->enum_names, edit->value);
        break;
    case FIELD_RECORD:
    case FIELD_RECORDS:
        edit_record(edit, field->schema, member);
        break;
    }
}

void facts_edit(Facts *facts, const char *path, const char *value)
{
    edit_record(&(Edit){.names = str_split(path, "."), .value = value}, &facts_schema, facts);
}

Facts facts_by_chance(Facts facts, int edits, Chance *chance, StrList values)
{
    enum { DEEPEST = 6 };
    StrList starts = STRLIST("host", "host.native", "lost", "distros.0", "distros.0.facts",
                             "distros.0.facts.toolkits", "distros.0.facts.python");
    for (int i = 0; i < edits && values.count > 0; i++) {
        const char *path = chance_pick(chance, starts);
        for (int depth = 0; depth < DEEPEST; depth++) {
            /* As an index it is 0 or 1, and as a name it is anything. */
            size_t number = chance_below(chance, 2000);
            path = str_format("%s.%zux%zu", path, number % 2, number);
        }
        facts_edit(&facts, path, chance_pick(chance, values));
    }
    return facts;
}
