#include "wsl/shell/unlist.h"

#include "shared/os/variables.h"
#include "wsl/shell/words.h"

#include <string.h>

/* What stands between two colons of a value. */
typedef struct {
    const char *text;
    const char *own;  /* The part that stands for the variable's earlier value, or NULL. */
    const char *item; /* What the rest gave, or NULL if there is no rest. */
} Piece;

/* A word of the statement that holds the value, or a part of it. */
typedef struct {
    const char *word;
    const char *start; /* NAME=, if it has that. */
    const char *quote; /* Around the whole value. */
    LIST(Piece) pieces;
} Value;

typedef LIST(Value) Values;

static const char *own_part(const char *piece, const char *name)
{
    const char *braced = strstr(piece, str_format("${%s", name));
    if (braced && strchr(":-+}", braced[strlen(name) + 2])) {
        const char *end = braced + 2;
        for (int depth = 1; *end && depth > 0; end++)
            depth += (*end == '{') - (*end == '}');
        return str_between(braced, end);
    }
    const char *bare = str_format("$%s", name);
    const char *after = str_behind(piece, bare);
    return after && (!*after || *after == '"' || *after == '\\') ? bare : NULL;
}

static Piece piece_of(const char *text, const char *quote, const char *name, StrList variables)
{
    Piece piece = {.text = text, .own = own_part(text, name)};
    const char *rest = str_replace(piece.own ? str_replace(text, piece.own, "") : text, "\\\n", "");
    if (rest[strspn(rest, "\"'")])
        piece.item = shell_expand(str_format("%s%s%s", quote, rest, quote), variables);
    return piece;
}

static Value value_of(const char *word, const char *start, const char *name, StrList variables)
{
    const char *text = word + strlen(start);
    size_t length = strlen(text);
    bool is_quoted =
        length > 1 && strchr("\"'", *text) && strchr(text + 1, *text) == text + length - 1;
    Value value = {word, start, mem_copy(text, is_quoted), {0}};
    text = mem_copy(text + is_quoted, length - (is_quoted ? 2 : 0));
    int depth = 0;
    for (const char *from = text;; text++) {
        depth += (*text == '{' || *text == '(') - (*text == '}' || *text == ')');
        if (*text && (*text != ':' || depth > 0))
            continue;
        *LIST_ADD(value.pieces) = piece_of(str_between(from, text), value.quote, name, variables);
        if (!*text)
            return value;
        from = text + 1;
    }
}

/* fish's set and csh's setenv take the name as a word of its own. */
static bool lists_words(StrList words)
{
    return str_eq(words.items[0], "set") || str_eq(words.items[0], "setenv");
}

static Values values_of(StrList words, const char *name, StrList variables)
{
    const char *start = str_format("%s=", name);
    Values values = {0};
    bool is_past_name = false;
    FOR_EACH (const char *, word, words) {
        if (is_past_name || (str_starts(*word, start) && values.count == 0))
            *LIST_ADD(values) = value_of(*word, is_past_name ? "" : start, name, variables);
        is_past_name |= lists_words(words) && str_eq(*word, name);
    }
    return values;
}

/* If each piece gave one item, then the real shell has told which, whatever the piece says. */
static void take_items_from_run(Values values, const Assignment *run)
{
    size_t earlier = variable_items(run->name, run->before).count;
    StrList after = variable_items(run->name, run->after);
    size_t count = 0;
    FOR_EACH (const Value, value, values) {
        FOR_EACH (const Piece, piece, value->pieces)
            count += (piece->item != NULL) + (piece->own ? earlier : 0);
    }
    if (count != after.count)
        return;
    const char **next = after.items;
    FOR_EACH (Value, value, values) {
        FOR_EACH (Piece, piece, value->pieces) {
            /* As in ${NAME:+$NAME:}/folder, and the other way round. */
            bool own_is_first =
                piece->own && str_starts(piece->text + strspn(piece->text, "\"\\\n"), piece->own);
            if (piece->item)
                piece->item = next[own_is_first ? earlier : 0];
            size_t taken = (piece->item != NULL) + (piece->own ? earlier : 0);
            if (taken > 0)
                next += taken;
        }
    }
}

static bool goes(const Piece *piece, StrList items)
{
    size_t quotes = 0;
    for (const char *at = piece->text; *at; at++)
        quotes += *at == '"' || *at == '\'';
    /* Without half a quotation the rest would be cut loose, and $1 is the caller's to choose. */
    if (str_empty(piece->item) || quotes % 2 == 1 || str_contains(piece->text, "$1") ||
        str_contains(piece->text, "${1") || str_contains(piece->text, "$argv"))
        return false;
    FOR_EACH (const char *, item, items)
        if (item_is(piece->item, *item))
            return true;
    return false;
}

typedef struct {
    StrList items;
    size_t gone, kept;
} Tally;

/* Returns the value's text without those items. */
static const char *rest_of(const Value *value, const char *name, Tally *tally)
{
    Buffer rest = {0};
    const char *colon = "";
    FOR_EACH (const Piece, piece, value->pieces) {
        const char *text = piece->text;
        bool is_gone = goes(piece, tally->items);
        tally->gone += is_gone;
        tally->kept += piece->item && !is_gone;
        if (is_gone && !piece->own)
            continue;
        /* ${NAME:+:$NAME} and ${NAME:+$NAME:} bring their own colon. */
        bool joins_last = is_gone && str_contains(piece->own, "+:") && *colon;
        bool joins_next = is_gone && str_ends(piece->own, ":}") &&
                          piece < value->pieces.items + value->pieces.count - 1;
        if (is_gone)
            text = joins_last || joins_next ? piece->own : str_format("${%s-}", name);
        buffer_add_text(&rest, str_format("%s%s", joins_last ? "" : colon, text));
        colon = joins_next ? "" : ":";
    }
    if (rest.size > 0)
        return str_format("%s%s%s%s", value->start, value->quote, buffer_text(&rest), value->quote);
    return *value->start ? str_format("%s\"${%s-}\"", value->start, name) : "";
}

/* Returns where the word stands as a whole, at or after `from`. */
static const char *find_word(const char *statement, const char *from, const char *word)
{
    const char *at = strstr(from, word);
    while (at && !((at == statement || strchr(" \t\n;&|", at[-1])) &&
                   strchr(" \t\n;&|", at[strlen(word)])))
        at = strstr(at + 1, word);
    return at;
}

Unlisted statement_without(const char *statement, const Assignment *run, StrList items,
                           StrList variables)
{
    Commands commands = shell_commands(statement);
    Tally tally = {.items = items};
    Buffer edited = {0};
    const char *done = statement;
    bool is_plain = commands.count == 1;
    variables = variables_with(variables, run->name, NULL);
    size_t setters = 0;
    FOR_EACH (const StrList, words, commands)
        setters += values_of(*words, run->name, variables).count > 0;
    FOR_EACH (const StrList, words, commands) {
        Values values = values_of(*words, run->name, variables);
        /* Of two commands in one statement it is not known which has run. */
        if (setters == 1)
            take_items_from_run(values, run);
        FOR_EACH (const Value, value, values) {
            size_t gone = tally.gone;
            const char *rest = rest_of(value, run->name, &tally);
            const char *at = find_word(statement, done, value->word);
            if (!at)
                return (Unlisted){0};
            buffer_add(&edited, done, (size_t)(at - done));
            buffer_add_text(&edited, tally.gone > gone ? rest : value->word);
            done = at + strlen(value->word);
        }
        is_plain &= lists_words(*words) || words->count == 1 ||
                    (words->count == 2 && str_eq(words->items[0], "export"));
    }
    buffer_add_text(&edited, done);
    if (tally.gone == 0)
        return (Unlisted){0};
    return (Unlisted){buffer_text(&edited), is_plain, is_plain && tally.kept == 0};
}
