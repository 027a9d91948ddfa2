/* Plain structs to and from JSON, described by tables. A member's C name is its JSON name, so
 * renaming one changes a stored format, unless its row names the stored one.
 *
 * Reading ignores unknown members and leaves missing ones zero, so zero must mean "not known".
 * Text is never NULL after reading. */
#pragma once

#include "shared/base/json.h"

typedef enum {
    FIELD_BOOL,
    FIELD_NUMBER, /* long long; beyond SCHEMA_NUMBER_LIMIT it is refused, so sums cannot overflow */
    FIELD_TEXT,
    FIELD_TEXTS,
    FIELD_BYTES, /* a string if the bytes are text, else {"hex": "..."} */
    FIELD_ENUM,  /* by name; an unknown name reads as 0 */
    FIELD_RECORD,
    FIELD_RECORDS,
} FieldType;

#define SCHEMA_NUMBER_LIMIT (1LL << 53)

/* For reading. The list of a LONG_RECORDS_FIELD has only the limit of the JSON as a whole. */
enum { SCHEMA_MOST_RECORDS = 5000, SCHEMA_LONGEST_TEXT = 1 << 20 };

typedef struct Schema Schema;

typedef struct {
    const char *name;
    size_t offset;
    FieldType type;
    const Schema *schema;
    const char *const *enum_names; /* ends with NULL */
    bool is_long;                  /* It may have any number of records. */
    StrList (*record_names)(void); /* See NAMED_RECORDS_FIELD. */
} Field;

struct Schema {
    size_t size;
    const Field *fields; /* ends with a zeroed field */
};

#define FIELD_AT(Type, member) .name = #member, .offset = offsetof(Type, member)
/* clang-format off */
#define BOOL_FIELD(Type, member) {FIELD_AT(Type, member), .type = FIELD_BOOL}
#define NUMBER_FIELD(Type, member) {FIELD_AT(Type, member), .type = FIELD_NUMBER}
#define TEXT_FIELD(Type, member) {FIELD_AT(Type, member), .type = FIELD_TEXT}
#define TEXTS_FIELD(Type, member) {FIELD_AT(Type, member), .type = FIELD_TEXTS}
#define BYTES_FIELD(Type, member) {FIELD_AT(Type, member), .type = FIELD_BYTES}
#define ENUM_FIELD(Type, member, names) {FIELD_AT(Type, member), .type = FIELD_ENUM, .enum_names = (names)}
#define RECORD_FIELD(Type, member, of) {FIELD_AT(Type, member), .type = FIELD_RECORD, .schema = &(of)}
#define RECORD_FIELD_STORED_AS(Type, member, stored, of) {.name = (stored), .offset = offsetof(Type, member), .type = FIELD_RECORD, .schema = &(of)}
#define RECORDS_FIELD(Type, member, of) {FIELD_AT(Type, member), .type = FIELD_RECORDS, .schema = &(of)}
#define LONG_RECORDS_FIELD(Type, member, of) {FIELD_AT(Type, member), .type = FIELD_RECORDS, .schema = &(of), .is_long = true}
/* A list with a record for each name, in that order. In JSON each is a member of its own, under its
 * name. The list may be shorter before it is written, and is whole after it is read. */
#define NAMED_RECORDS_FIELD(Type, member, of, names) {FIELD_AT(Type, member), .type = FIELD_RECORDS, .schema = &(of), .record_names = (names)}
#define SCHEMA(Type, ...) {sizeof(Type), (const Field[]){__VA_ARGS__, {0}}}
/* clang-format on */

json_t *schema_write(const Schema *schema, const void *record);

/* Overwrites the whole record. NULL reads as an object with no members. */
Error schema_read(const Schema *schema, const json_t *object, void *record);

/* A stored file is a record with a "format" member. The number rises only when an older reader
 * would misread the file, so a reader refuses a higher one. */
json_t *schema_write_stored(const Schema *schema, int format, const void *record);
Error schema_read_stored(const Schema *schema, int format, const json_t *object, void *record);
Error schema_parse_stored(const Schema *schema, int format, Bytes bytes, void *record);
