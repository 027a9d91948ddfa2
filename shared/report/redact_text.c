#include "shared/report/redact.h"

#include "shared/facts/descriptors.h"
#include "shared/recovery/addresses.h"

#include <stdio.h>
#include <string.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define WORD_ENDS " \t\r\n\"',;"
#define PIECE_ENDS WORD_ENDS "/\\:"

/* Of each kind. Later ones share the stand-in with the number 0, which keeps the cost linear. */
enum { MOST_NAMES = 200 };

static bool is_alphanumeric(char c)
{
    return char_is_letter((unsigned char)c) || char_is_digit((unsigned char)c);
}

static const char *stand_in_for(Aliases *aliases, const char *name, const char *kind)
{
    FOR_EACH (const Alias, alias, *aliases)
        if (str_eq_nocase(alias->real, name) || str_eq(alias->stand_in, name))
            return alias->stand_in;
    if (aliases->count == MOST_NAMES)
        return str_format("%s0", kind);
    const char *stand_in = str_format("%s%zu", kind, aliases->count + 1);
    *LIST_ADD(*aliases) = (Alias){name, stand_in};
    return stand_in;
}

const char *redactor_add(Aliases *aliases, const char *name, const char *kind)
{
    if (str_empty(name) ||
        strlist_has_nocase(STRLIST("root", "Public", "localhost", "linuxbrew"), name))
        return name;
    return stand_in_for(aliases, name, kind);
}

static size_t length_of_prefix(const char *text, const char *prefix)
{
    size_t length = 0;
    while (prefix[length] && text[length] &&
           (text[length] | (char_is_letter((unsigned char)text[length]) ? 0x20 : 0)) ==
               (prefix[length] | (char_is_letter((unsigned char)prefix[length]) ? 0x20 : 0)))
        length++;
    return prefix[length] ? 0 : length;
}

/* Returns the length of what leads to an account's folder, as "/home/" does; else 0. */
static size_t length_of_homes(const char *text)
{
    static const char *const folders[] = {"home", "homes", "Users"};
    size_t slashes = *text == '/' || *text == '\\';
    for (size_t i = 0; slashes && i < COUNT_OF(folders); i++) {
        size_t length = length_of_prefix(text + 1, folders[i]);
        if (length > 0 && strspn(text + 1 + length, "/\\") > 0)
            return 1 + length + strspn(text + 1 + length, "/\\");
    }
    return 0;
}

/* A name on Windows can hold spaces. It ends at the next slash, or if none follows, with the word.
 */
static const char *account_at(const char *text)
{
    const char *name = str_until(text, "/\\:;\"\r\n");
    char after = text[strlen(name)];
    if (after != '/' && after != '\\')
        name = str_until(name, " \t'");
    const char *misnamed = strstr(name, ".wslconfig");
    return misnamed ? str_between(name, misnamed) : name;
}

void redactor_learn(Redactor *redactor, const char *text)
{
    for (; *text; text++)
        if (length_of_homes(text) > 0)
            redactor_add(&redactor->users, account_at(text + length_of_homes(text)), "user");
}

/* As a word of its own, such a name says nothing of a person, and the checks need that word. */
static bool is_ordinary_word(const char *name)
{
    static const char words[] = " admin arch bin boot conda cuda cudnn debian default dev docker "
                                "fedora gcc gpu home host "
                                "kali lib linux local memory mnt nccl nvidia opt python swap "
                                "system ubuntu "
                                "user usr venv windows wsl wsl2 wslcuda ";
    return strstr(words, str_format(" %s ", str_lower(name))) ||
           descriptor_named(str_lower(name)) || strlen(name) == 1 ||
           (strlen(name) < 4 && char_is_digit((unsigned char)*name));
}

/* The longest name that stands here as a whole word. */
static const Alias *alias_at(const Aliases *aliases, const char *text, bool is_account)
{
    const Alias *best = NULL;
    FOR_EACH (const Alias, alias, *aliases) {
        size_t length = length_of_prefix(text, alias->real);
        if (length > 0 && !(is_alphanumeric(text[length]) && is_alphanumeric(text[length - 1])) &&
            (!best || length > strlen(best->real)) &&
            (is_account || !is_ordinary_word(alias->real)))
            best = alias;
    }
    return best;
}

/* `x` in the pattern stands for a hexadecimal digit, and `:` for a colon or a dash. */
static size_t length_of_pattern(const char *text, const char *pattern)
{
    size_t i = 0;
    while (pattern[i] && text[i] &&
           strchr(pattern[i] == 'x'   ? HEX_DIGITS
                  : pattern[i] == ':' ? ":-"
                                      : "-",
                  text[i]))
        i++;
    return pattern[i] ? 0 : i;
}

typedef struct {
    size_t length; /* 0 if nothing personal starts here. */
    const char *stand_in;
} Match;

static Match serial_id_at(Redactor *redactor, const char *text)
{
    size_t length = length_of_pattern(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
    if (length > 0) {
        const char *number = stand_in_for(&redactor->ids, mem_copy(text, length), "");
        return (Match){length, str_format("00000000-0000-0000-0000-%.*s%s",
                                          12 - (int)strlen(number), "000000000000", number)};
    }
    if ((length = length_of_pattern(text, "xx:xx:xx:xx:xx:xx")) > 0)
        return (Match){length, str_replace("02:00:00:00:00:01", ":", mem_copy(text + 2, 1))};
    return (Match){str_starts(text, "S-1-5-21-") ? 1 + strspn(text + 1, "-0123456789") : 0,
                   "S-1-5-21-0"};
}

static bool starts_mail_address(const char *text)
{
    enum { LONGEST_ADDRESS = 254 };
    char piece[LONGEST_ADDRESS + 1];
    snprintf(piece, sizeof piece, "%.*s", LONGEST_ADDRESS, text);
    piece[strcspn(piece, PIECE_ENDS)] = 0;
    const char *at = strchr(piece, '@');
    return at && at > piece && is_alphanumeric(at[1]) && strchr(at, '.');
}

static Match credential_at(const char *text)
{
    enum { SHORTEST_TOKEN = 20 };
    static const char *const tokens[] = {"ghp_", "gho_", "github_pat_", "glpat-", "hf_",
                                         "sk-",  "AKIA", "pypi-",       "xox"};
    static const char *const keys[] = {"password", "passwd",   "pass",       "pwd",
                                       "token",    "secret",   "key",        "apikey",
                                       "auth",     "username", "credentials"};
    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        if (str_starts(text, tokens[i]) && strcspn(text, PIECE_ENDS) >= SHORTEST_TOKEN)
            return (Match){strcspn(text, PIECE_ENDS), "removed"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        size_t length = length_of_prefix(text, keys[i]);
        if (length == 0 || text[length + strspn(text + length, " ")] != '=')
            continue;
        length += strspn(text + length, " =\"'");
        return (Match){length + strcspn(text + length, WORD_ENDS),
                       str_format("%.*sremoved", (int)length, text)};
    }
    return (Match){starts_mail_address(text) ? strcspn(text, PIECE_ENDS) : 0, "user@host"};
}

/* The server of an address or of a network path. */
static Match server_at(Redactor *redactor, const char *start, const char *text)
{
    static const char *const public_ones[] = {
        "nvidia.com", "nvidia.cn",     "pytorch.org", "pypi.org", "github.com", "microsoft.com",
        "aka.ms",     "wsl.localhost", "wsl$",        "?",        "."};
    const char *before = text;
    while (before > start && (before[-1] == '\\' || before[-1] == '/'))
        before--;
    bool is_server = text - before >= 2 && (before == start || strchr(" \t=\"'", before[-1]) ||
                                            (before[-1] == ':' && *before == '/' &&
                                             before - start > 2 && is_alphanumeric(before[-3])));
    const char *name = is_server ? str_until(text, "/\\:" WORD_ENDS) : "";
    for (size_t i = 0; i < COUNT_OF(public_ones); i++)
        if (str_eq_nocase(name, public_ones[i]) ||
            str_ends(name, str_format(".%s", public_ones[i])))
            return (Match){0};
    return (Match){strlen(name), *name ? stand_in_for(&redactor->hosts, name, "host") : NULL};
}

static Match match_at(Redactor *redactor, const char *start, const char *text, bool is_account)
{
    Match match = serial_id_at(redactor, text);
    const Alias *user = alias_at(&redactor->users, text, is_account);
    const Alias *host = alias_at(&redactor->hosts, text, false);
    const Alias *alias = host && (!user || strlen(host->real) > strlen(user->real)) ? host : user;
    if (match.length == 0 && is_account && !user && redactor->users.count == MOST_NAMES)
        match = (Match){strlen(account_at(text)), "user0"};
    if (match.length == 0 && !(is_account && user))
        match = credential_at(text);
    if (match.length == 0 && text > start && (text[-1] == '/' || text[-1] == '\\'))
        match = server_at(redactor, start, text);
    return match.length == 0 && alias ? (Match){strlen(alias->real), alias->stand_in} : match;
}

const char *redact_text(Redactor *redactor, const char *text)
{
    const char *start = text = str_contains(text, "://") ? text_to_share(text) : text;
    const char *account = NULL;
    Buffer result = {0};
    while (*text) {
        bool starts_word = text == start || !is_alphanumeric(text[-1]) || !is_alphanumeric(*text);
        account = length_of_homes(text) > 0 ? text + length_of_homes(text) : account;
        Match match = starts_word && !strchr(WORD_ENDS "/\\", *text)
                          ? match_at(redactor, start, text, text == account)
                          : (Match){0};
        if (match.length > 0)
            buffer_add_text(&result, match.stand_in);
        else
            buffer_add(&result, text, 1);
        text += match.length > 0 ? match.length : 1;
    }
    return buffer_text(&result);
}
