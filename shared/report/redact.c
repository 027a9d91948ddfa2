/* Walks the facts by their schema, so that a new member is covered without a word here. */
#include "report/redact.h"

#include "base/unicode.h"
#include "conf/parse.h"

typedef struct {
    void *items;
    size_t count;
} AnyList;

typedef struct {
    Redactor redactor;
    bool only_learns;
} Walk;

static void visit_text(Walk *walk, const char **text)
{
    if (!str_empty(*text) && walk->only_learns)
        redactor_learn(&walk->redactor, *text);
    else if (!str_empty(*text))
        *text = redact_text(&walk->redactor, *text);
}

static void visit_file(Walk *walk, Bytes *content)
{
    if (content->size > 0 && !walk->only_learns)
        *content = redact_config(&walk->redactor, *content);
    if (content->size == 0 || !walk->only_learns)
        return;
    redactor_learn(&walk->redactor, unicode_decode_file(*content));
    StrList lines = str_lines(unicode_decode_file(*content));
    /* By the line, since WSL's own reading may have stopped before it. */
    FOR_EACH (const char *, line, lines) {
        const char *key = str_lower(str_trim(str_until(*line, "=")));
        const char *value = str_trim(str_replace(str_until(str_behind(*line, "="), "#"), "\"", ""));
        if (str_eq(key, "default"))
            redactor_add(&walk->redactor.users, value, "user");
        if (str_eq(key, "hostname"))
            redactor_add(&walk->redactor.hosts, value, "host");
    }
}

static void visit(Walk *walk, const Schema *schema, char *record)
{
    for (const Field *field = schema->fields; field->name; field++) {
        void *member = record + field->offset;
        const AnyList *list = member;
        if (field->type == FIELD_TEXT)
            visit_text(walk, member);
        else if (field->type == FIELD_BYTES)
            visit_file(walk, member);
        else if (field->type == FIELD_RECORD)
            visit(walk, field->schema, member);
        for (size_t i = 0; field->type == FIELD_TEXTS && i < list->count; i++)
            visit_text(walk, (const char **)list->items + i);
        for (size_t i = 0; field->type == FIELD_RECORDS && i < list->count; i++)
            visit(walk, field->schema, (char *)list->items + i * field->schema->size);
    }
}

void facts_redact(Facts *facts, StrList own_users, StrList own_hosts)
{
    Walk walk = {.only_learns = true};
    visit(&walk, &facts_schema, (char *)facts);
    FOR_EACH (DistroHalf, half, facts->distros) {
        redactor_add(&walk.redactor.users, half->facts.first_user, "user");
        FOR_EACH (const char *, command, half->facts.swap.boot_commands)
            *command = redact_command(*command);
    }
    FOR_EACH (const char *, name, own_users)
        redactor_add(&walk.redactor.users, *name, "user");
    FOR_EACH (const char *, name, own_hosts) {
        redactor_add(&walk.redactor.hosts, *name, "host");
        redactor_add(&walk.redactor.hosts, str_until(*name, "."), "host");
    }
    walk.only_learns = false;
    visit(&walk, &facts_schema, (char *)facts);
}
