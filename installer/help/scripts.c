/* Each shell's template holds its logic. This adds the table of slots, in that shell's syntax. */
#include "installer/help/help.h"

static const char *posix_word(const char *text)
{
    return str_format("'%s'", str_replace(text, "'", "'\\''"));
}

static const char *fish_word(const char *text)
{
    return str_format("'%s'", str_replace(str_replace(text, "\\", "\\\\"), "'", "\\'"));
}

static const char *powershell_word(const char *text)
{
    return str_format("'%s'", str_replace(text, "'", "''"));
}

/* A row is the start, the slot's name, the middle, each word with its description, and the end. */
typedef struct {
    const char *name;
    const char *(*quote)(const char *text);
    bool shows_descriptions;
    const char *start, *middle, *separator, *end;
} Shell;

static const Shell shells[] = {
    {"bash", posix_word, false, "    ", ") found=(", " ", ") ;;"},
    {"zsh", posix_word, true, "    ", ") found=(", " ", ") ;;"},
    {"fish", fish_word, true, "        case ", "; printf '%s\\t%s\\n' ", " ", ""},
    {"powershell", powershell_word, true, "        ", " = ", ", ", ""},
};

static const char *row_of(const Shell *shell, const Slot *slot)
{
    StrList words = {0};
    FOR_EACH (const Candidate, candidate, slot->candidates) {
        strlist_add(&words, shell->quote(candidate->word));
        if (shell->shows_descriptions)
            strlist_add(&words, shell->quote(candidate->description));
    }
    return str_format("%s%s%s%s%s", shell->start, shell->quote(slot->name), shell->middle,
                      str_join(words, shell->separator), shell->end);
}

const char *completion_script(const char *shell, const char *template)
{
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        if (!str_eq(shells[i].name, shell))
            continue;
        StrList rows = {0};
        Slots slots = completion_slots();
        FOR_EACH (const Slot, slot, slots)
            strlist_add(&rows, row_of(&shells[i], slot));
        return str_replace(template, "@SLOTS@", str_join(rows, "\n"));
    }
    return NULL;
}
