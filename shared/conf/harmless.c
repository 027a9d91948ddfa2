#include "shared/conf/harmless.h"

#include <string.h>

static bool is_short_number(const char *text)
{
    enum { MOST_DIGITS = 7 };
    long long number = 0;
    return str_to_number(text, &number) && strlen(text) <= MOST_DIGITS;
}

bool mount_options_are_harmless(const char *options)
{
    StrList words = str_split(options, ", ");
    FOR_EACH (const char *, word, words) {
        bool takes_number =
            strlist_has(STRLIST("uid", "gid", "umask", "fmask", "dmask"), str_until(*word, "="));
        if (takes_number ? !is_short_number(str_or(str_behind(*word, "="), ""))
                         : !strlist_has(STRLIST("metadata", "case=off", "case=dir", "case=force",
                                                "ro", "rw", "noatime", "exec", "noexec"),
                                        *word))
            return false;
    }
    return true;
}

static bool is_plain_name(const char *word)
{
    return !word[strspn(word, "abcdefghijklmnopqrstuvwxyz-._/")] && !str_contains(word, "//");
}

static bool is_harmless_argument(const char *program, const char *word)
{
    if (strlist_has(STRLIST("start", "restart", "-a", "--all", "-w", "-p", "--system", "/",
                            "--make-rshared", "--make-shared"),
                    word))
        return true;
    if (str_eq(program, "sysctl"))
        return is_plain_name(str_until(word, "=")) &&
               is_short_number(str_or(str_behind(word, "="), ""));
    if (str_eq(program, "swapon") || str_eq(program, "mkswap"))
        return *word == '/' && is_plain_name(word);
    return strlist_has(STRLIST("service", "systemctl", "modprobe"), program) && is_plain_name(word);
}

bool boot_command_is_harmless(const char *command)
{
    StrList clauses = str_split(command, ";&");
    FOR_EACH (const char *, clause, clauses) {
        StrList words = str_split(*clause, " ");
        size_t first = words.count > 0 && str_eq(words.items[0], "sudo");
        if (first == words.count)
            continue;
        const char *program = words.items[first];
        bool is_path = *program == '/' && is_plain_name(program);
        program = is_path ? strrchr(program, '/') + 1 : program;
        if (!is_path && !strlist_has(STRLIST("service", "systemctl", "modprobe", "sysctl", "swapon",
                                             "mkswap", "mount", "ldconfig"),
                                     program))
            return false;
        for (size_t i = first + 1; i < words.count; i++)
            if (!is_harmless_argument(program, words.items[i]))
                return false;
    }
    return true;
}
