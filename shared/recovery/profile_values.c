/* A profile may come from anybody, so each value is checked before it can become a command's word.
 */
#include "shared/recovery/profile_values.h"

#include "shared/base/ini_file.h"
#include "shared/base/version.h"
#include "shared/recovery/profile.h"

#include <string.h>

bool is_plain_word(const char *text, const char *signs)
{
    for (const char *c = text; *c; c++)
        if (!char_is_letter(*c) && !char_is_digit(*c) &&
            ((c == text && *c != '_') || !strchr(signs, *c)))
            return false;
    return *text && !str_contains(text, "..");
}

const char *pin_address(const char *line)
{
    static const char *const options[] = {"--index-url ", "--extra-index-url ", "--find-links ",
                                          "--channel "};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (str_starts(line, options[i]))
            return str_after(line, options[i]);
    return *line == '-' ? NULL : str_behind(line, " @ ");
}

const char *setting_folder(const char *setting)
{
    static const char *const starts[] = {"PATH=", "LD_LIBRARY_PATH=", "CUDA_HOME=", "CUDA_PATH=",
                                         "XLA_FLAGS=--xla_gpu_cuda_data_dir="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(setting, starts[i]))
            return str_after(setting, starts[i]);
    return NULL;
}

/* pip and conda take such a word for a file. */
static bool names_an_archive(const char *pin)
{
    static const char *const endings[] = {".whl",    ".zip",    ".conda",   ".tar",    ".tgz",
                                          ".tbz",    ".txz",    ".tlz",     ".tar.gz", ".tar.bz2",
                                          ".tar.xz", ".tar.lz", ".tar.lzma"};
    const char *extras = strrchr(pin, '[');
    const char *stem = str_lower(extras ? str_between(pin, extras) : pin);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(stem, endings[i]) || str_ends(pin, endings[i]))
            return true;
    return false;
}

static bool is_pin(const char *line)
{
    const char *address = pin_address(line);
    if (str_starts(line, "--trusted-host "))
        return is_plain_word(str_behind(line, " "), "-._:");
    if (str_starts(line, "--find-links ") && !str_contains(address, "://"))
        return false;
    if (address)
        return is_plain_word(address, "-._~:/@%+=#&[]") &&
               (*line == '-' || is_plain_word(str_between(line, address - strlen(" @ ")), "-._"));
    return is_plain_word(line, "-._+!=<>~*,[]") && !names_an_archive(line);
}

const char *pin_from_line(const char *line)
{
    if (is_pin(line))
        return line;
    /* As in pip's own files, blanks around a relation and a comment at the end mean nothing. */
    StrList words = str_split(with_plain_blanks(line), " ");
    Buffer pin = {0};
    for (size_t i = 0; i < words.count && *words.items[i] != '#'; i++) {
        const char *word = words.items[i];
        const char *value = i == 0 && *word == '-' ? str_behind(word, "=") : NULL;
        if (i > 0 && !strchr("=<>!~,", *word) && !strchr("=<>,", pin.data[pin.size - 1]))
            buffer_add_char(&pin, ' ');
        buffer_add_text(&pin, value ? str_format("%s %s", str_until(word, "="), value) : word);
    }
    return pin.size == 0 || is_pin(pin.data) ? buffer_text(&pin) : NULL;
}

static Error version_problem(const char *value, int least_parts)
{
    return is_plain_word(value, ".") && version_length(value) >= least_parts
               ? NULL
               : TR("It must be a version, such as 12.6.");
}

static Error checkout_problem(const char *key, const char *value)
{
    /* With two colons, git would start a helper program of that name. */
    if (str_eq(key, "remote") && (!is_plain_word(value, "-._~:/@%+") || !str_contains(value, ":") ||
                                  str_contains(value, "::")))
        return TR("It must be the address of a repository.");
    if (str_eq(key, "commit") && value[strspn(value, "0123456789abcdef")])
        return TR("It must be a commit's hexadecimal name.");
    if (str_eq(key, "branch") && !is_plain_word(value, "-._/+"))
        return TR("It must be the name of a branch.");
    return NULL;
}

/* These values are two words, of which the second may hold blanks. */
static Error pair_problem(const char *key, const char *value)
{
    const char *first = str_until(value, " ");
    const char *rest = str_trim(str_or(str_behind(value, " "), ""));
    if (str_eq(key, "editable"))
        return is_plain_word(first, "-._+!=") && !names_an_archive(first) && *rest
                   ? profile_value_problem("folder", rest)
                   : TR("It must be NAME==VERSION and a folder.");
    if (str_eq(key, "source") &&
        !(is_plain_word(first, "-._") && is_pin(rest) &&
          (str_starts(rest, "--index-url ") || str_starts(rest, "--find-links "))))
        return TR("It must be a package's name, and --index-url or --find-links with an address.");
    if (str_eq(key, "variable") && (*value != '-' || !is_pin(value)))
        return TR("It must be an option of a file of pins.");
    if (str_eq(key, "gap") && !*rest)
        return TR("It must be a reason and a name.");
    return NULL;
}

Error profile_value_problem(const char *key, const char *value)
{
    if (str_has_control(value))
        return TR("It must not hold a control character.");
    if (str_eq(key, "cuda") || str_eq(key, "python"))
        return version_problem(value, 2);
    if (str_eq(key, "cudnn") || str_eq(key, "nccl"))
        return version_problem(value, 1);
    if (strlist_has(STRLIST("remote", "commit", "branch"), key))
        return checkout_problem(key, value);
    if (strlist_has(STRLIST("editable", "source", "gap", "variable"), key))
        return pair_problem(key, value);
    if (strlist_has(STRLIST("folder", "project", "home"), key) &&
        ((*value != '/' && !str_starts(value, "~/")) || strlist_has(str_split(value, "/"), "..")))
        return TR("It must be a Linux path that starts with / or ~/.");
    if (str_eq(key, "setting"))
        return setting_folder(value) && !str_contains(value, ":")
                   ? profile_value_problem("folder", setting_folder(value))
                   : TR("It must give one folder to PATH, LD_LIBRARY_PATH, CUDA_HOME, CUDA_PATH or "
                        "XLA_FLAGS.");
    if ((str_eq(key, "distro") || str_eq(key, "user")) && *value == '-')
        return TR("A name cannot start with a dash.");
    if (str_eq(key, "wheel") && !(is_plain_word(value, "-._+!/") && str_ends(value, ".whl")))
        return TR("It must name a saved wheel.");
    /* A final dash would make apt remove it. */
    if (str_eq(key, "apt") && (!is_plain_word(value, "-.+") || str_ends(value, "-")))
        return str_format(TR("%s is no name of a package."), value);
    return NULL;
}
