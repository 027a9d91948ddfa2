#include "shared/base/schema.h"

#include "shared/base/unicode.h"

#include <string.h>

/* Every LIST has this layout. It is copied in and out, because the item types differ. */
typedef LIST(char) AnyList;

static json_t *write_bytes(Bytes bytes)
{
    if (unicode_is_valid_utf8(bytes) && !bytes_have_zero(bytes))
        return json_stringn_nocheck(bytes.size > 0 ? bytes.data : "", bytes.size);
    return json_pack("{ss}", "hex", bytes_to_hex(bytes));
}

static json_t *write_records(const Schema *schema, const void *member)
{
    AnyList list;
    memcpy(&list, member, sizeof list);
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(array, schema_write(schema, list.items + i * schema->size));
    return array;
}

static json_t *write_field(const Field *field, const void *member)
{
    switch (field->type) {
    case FIELD_BOOL:
        return json_boolean(*(const bool *)member);
    case FIELD_NUMBER:
        return json_integer(*(const long long *)member);
    case FIELD_TEXT:
        return json_text(*(const char *const *)member);
    case FIELD_TEXTS:
        return json_texts(*(const StrList *)member);
    case FIELD_BYTES:
        return write_bytes(*(const Bytes *)member);
    case FIELD_ENUM:
        return json_string(field->enum_names[*(const unsigned *)member]);
    case FIELD_RECORD:
        return schema_write(field->schema, member);
    case FIELD_RECORDS:
        return write_records(field->schema, member);
    }
    return NULL;
}

static void put_named_records(json_t *object, const Field *field, const void *member)
{
    AnyList list;
    memcpy(&list, member, sizeof list);
    StrList names = field->record_names();
    size_t size = field->schema->size;
    for (size_t i = 0; i < names.count; i++) {
        const void *record = i < list.count ? list.items + i * size : mem_alloc(size);
        json_put(object, names.items[i], schema_write(field->schema, record));
    }
}

json_t *schema_write(const Schema *schema, const void *record)
{
    json_t *object = json_object();
    for (const Field *field = schema->fields; field->name; field++) {
        const void *member = (const char *)record + field->offset;
        if (field->record_names)
            put_named_records(object, field, member);
        else
            json_put(object, field->name, write_field(field, member));
    }
    return object;
}

static bool read_bytes(const json_t *value, Bytes *bytes)
{
    if (json_is_string(value)) {
        *bytes = bytes_of(json_string_value(value));
        return true;
    }
    const char *hex = json_string_value(json_object_get(value, "hex"));
    return hex && bytes_from_hex(hex, bytes);
}

static bool read_texts(const json_t *value, StrList *texts)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *text = json_string_value(json_array_get(value, i));
        if (!text)
            return false;
        strlist_add(texts, text);
    }
    return json_is_array(value);
}

static bool read_plain_field(const Field *field, const json_t *value, void *member)
{
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value);
    case FIELD_NUMBER:
        *(long long *)member = json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) <= SCHEMA_NUMBER_LIMIT &&
               json_integer_value(value) >= -SCHEMA_NUMBER_LIMIT;
    case FIELD_TEXT:
        *(const char **)member = str_or(json_string_value(value), "");
        return json_is_string(value);
    case FIELD_TEXTS:
        return read_texts(value, member);
    case FIELD_BYTES:
        return read_bytes(value, member);
    case FIELD_ENUM:
        for (unsigned i = 0; field->enum_names[i]; i++)
            if (str_eq_nocase(field->enum_names[i], json_string_value(value)))
                *(unsigned *)member = i;
        return json_is_string(value);
    case FIELD_RECORD:
        return json_is_object(value);
    case FIELD_RECORDS:
        return json_is_array(value);
    }
    return false;
}

static Error read_records(const Schema *schema, const json_t *array, void *member)
{
    AnyList list = {0};
    for (; list.count < json_array_size(array); list.count++) {
        list.items = mem_grow(list.items, list.count, schema->size);
        Error error = schema_read(schema, json_array_get(array, list.count),
                                  list.items + list.count * schema->size);
        if (error)
            return error;
    }
    memcpy(member, &list, sizeof list);
    return NULL;
}

static Error excess_of(const Field *field, const json_t *value)
{
    if (field->type == FIELD_RECORDS && !field->is_long &&
        json_array_size(value) > SCHEMA_MOST_RECORDS)
        return str_format(TR("Its member \"%s\" has more than %d items."), field->name,
                          SCHEMA_MOST_RECORDS);
    size_t longest = field->type == FIELD_TEXT ? json_string_length(value) : 0;
    for (size_t i = 0; field->type == FIELD_TEXTS && i < json_array_size(value); i++)
        if (json_string_length(json_array_get(value, i)) > longest)
            longest = json_string_length(json_array_get(value, i));
    return longest > SCHEMA_LONGEST_TEXT
               ? str_format(TR("Its member \"%s\" has a text of more than %d MB."), field->name,
                            SCHEMA_LONGEST_TEXT >> 20)
               : NULL;
}

static Error read_field(const Field *field, const json_t *value, void *member)
{
    if (json_is_null(value))
        value = NULL;
    Error error = excess_of(field, value);
    if (error)
        return error;
    if (!read_plain_field(field, value, member) && value)
        return str_format(TR("Its member \"%s\" has a value of the wrong kind."), field->name);
    if (field->type == FIELD_RECORD)
        return schema_read(field->schema, value, member);
    return field->type == FIELD_RECORDS ? read_records(field->schema, value, member) : NULL;
}

static Error read_named_records(const Field *field, const json_t *object, void *member)
{
    AnyList list = {0};
    StrList names = field->record_names();
    size_t size = field->schema->size;
    for (; list.count < names.count; list.count++) {
        Field one = {
            .name = names.items[list.count], .type = FIELD_RECORD, .schema = field->schema};
        list.items = mem_grow(list.items, list.count, size);
        Error error =
            read_field(&one, json_object_get(object, one.name), list.items + list.count * size);
        if (error)
            return error;
    }
    memcpy(member, &list, sizeof list);
    return NULL;
}

Error schema_read(const Schema *schema, const json_t *object, void *record)
{
    memset(record, 0, schema->size);
    if (object && !json_is_object(object))
        return TR("It has a list with an item of the wrong kind.");
    for (const Field *field = schema->fields; field->name; field++) {
        void *member = (char *)record + field->offset;
        Error error = field->record_names
                          ? read_named_records(field, object, member)
                          : read_field(field, json_object_get(object, field->name), member);
        if (error)
            return error;
    }
    return NULL;
}

json_t *schema_write_stored(const Schema *schema, int format, const void *record)
{
    json_t *object = json_pack("{si}", "format", format);
    json_object_update(object, schema_write(schema, record));
    return object;
}

Error schema_read_stored(const Schema *schema, int format, const json_t *object, void *record)
{
    long long found = json_integer_value(json_object_get(object, "format"));
    if (json_object_get(object, "format") && found < 1)
        return TR("Its member \"format\" is not a whole number from 1 up.");
    if (found < 1)
        return TR("It has no format version.");
    if (found > format)
        return str_format(TR("It has format %lld, which needs a newer wslcuda."), found);
    return schema_read(schema, object, record);
}

Error schema_parse_stored(const Schema *schema, int format, Bytes bytes, void *record)
{
    json_t *object = NULL;
    Error error = json_parse_object(bytes, &object);
    return error ? error : schema_read_stored(schema, format, object, record);
}
