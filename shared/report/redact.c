/* Walks the facts by their schema, so that a new member is covered without a word here. */
#include "shared/report/redact.h"

#include "shared/base/unicode.h"
#include "shared/conf/parse.h"

typedef struct {
    void *items;
    size_t count;
} AnyList;

typedef struct {
    Redactor redactor;
    bool only_learns;
    ConfDialect dialect; /* Of the file that is visited. */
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
        *content = redact_config(&walk->redactor, walk->dialect, *content);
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
        if (field->schema == &file_facts_schema)
            walk->dialect = str_eq(field->name, "wsl_conf") ? CONF_WSL_CONF : CONF_WSLCONFIG;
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

/* One command that turns on the same of the swap areas that the facts name anyway. */
static StrList boot_commands_to_share(const SwapFacts *swap)
{
    StrList known = STRLIST("-a", "--all");
    strlist_extend(&known, swap->fstab_paths);
    FOR_EACH (const SwapArea, area, swap->active)
        strlist_add(&known, str_or(area->path, ""));
    FOR_EACH (const SwapArea, area, swap->idle_files)
        strlist_add(&known, str_or(area->path, ""));
    strlist_sort(&known);
    StrList kept = STRLIST("swapon");
    FOR_EACH (const char *, command, swap->boot_commands) {
        StrList words = str_split(*command, " \t\n;&|\"'=");
        FOR_EACH (const char *, word, words)
            if (str_eq(strlist_find_start(known, *word), *word))
                strlist_add(&kept, *word);
    }
    return swap->boot_commands.count > 0 ? STRLIST(str_join(kept, " ")) : (StrList){0};
}

/* These facts repeat the value of swapFile. */
static void redact_swap_path(HostFacts *host)
{
    Conf conf = conf_parse(CONF_WSLCONFIG, host->wslconfig.content);
    SwapTarget *swap = &host->machine.swap;
    if (!conf_setting(&conf, "wsl2.swapFile"))
        return;
    if (!str_empty(swap->path))
        swap->path = redact_config_path(swap->path);
    if (!str_empty(swap->volume.name) && swap->volume.name[1] != ':')
        swap->volume.name = redact_config_path(swap->volume.name);
}

void facts_redact(Facts *facts, StrList own_users, StrList own_hosts)
{
    Walk walk = {.only_learns = true};
    visit(&walk, &facts_schema, (char *)facts);
    FOR_EACH (DistroHalf, half, facts->distros) {
        redactor_add(&walk.redactor.users, half->facts.first_user, "user");
        half->facts.swap.boot_commands = boot_commands_to_share(&half->facts.swap);
    }
    redact_swap_path(&facts->host);
    FOR_EACH (const char *, name, own_users)
        redactor_add(&walk.redactor.users, *name, "user");
    FOR_EACH (const char *, name, own_hosts) {
        redactor_add(&walk.redactor.hosts, *name, "host");
        redactor_add(&walk.redactor.hosts, str_until(*name, "."), "host");
    }
    walk.only_learns = false;
    visit(&walk, &facts_schema, (char *)facts);
}
