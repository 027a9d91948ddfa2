#include "shared/recovery/addresses.h"

#include "shared/base/bytes.h"
#include "shared/recovery/profile.h"
#include "shared/recovery/profile_values.h"

#include <string.h>

#define WITHHELD "/PRIVATE"
#define UNKNOWN_HOST "unknown.invalid"
#define JAX_RELEASES "storage.googleapis.com/jax-releases/"
#define DIGITS "0123456789"
#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"

static bool consists_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

static bool is_host(const char *text)
{
    const char *port = strrchr(text, ':');
    if (port && consists_of(port + 1, DIGITS))
        text = str_between(text, port);
    if (*text == '[')
        return consists_of(text, "[:]" DIGITS "abcdefABCDEF");
    return is_plain_word(text, "-._");
}

const char *address_commit(const char *address)
{
    const char *sign = strrchr(address, '@');
    if (!sign || !str_contains(str_until(address, ":"), "+"))
        return "";
    const char *commit = str_until(sign + 1, "#");
    const char *rest = str_after(sign + 1, commit);
    const char *folder = str_after(rest, "#subdirectory=");
    if (*rest && !(folder && is_plain_word(folder, "-._/+%")))
        return "";
    return consists_of(commit, DIGITS "abcdef") || str_eq(commit, "HEAD") ? sign : "";
}

static const char *without_commit(const char *address)
{
    return mem_copy(address, strlen(address) - strlen(address_commit(address)));
}

/* A password may hold / and @ itself, so the host follows the last @. If something before that
 * could be a host too, either may be a part of the secret. */
const char *address_host(const char *address)
{
    const char *rest = str_behind(without_commit(address), "://");
    if (!rest)
        return UNKNOWN_HOST;
    for (const char *sign; (sign = strchr(rest, '@')); rest = sign + 1) {
        size_t length = strcspn(rest, "@/?#");
        if (rest[length] != '@' && is_host(mem_copy(rest, length)))
            return UNKNOWN_HOST;
    }
    const char *host = str_until(rest, "/?#");
    return is_host(host) ? host : UNKNOWN_HOST;
}

/* These take no secret in a path, but for conda's /t/TOKEN. */
static bool is_public_host(const char *host)
{
    return strlist_has_nocase(
        STRLIST("pypi.org", "files.pythonhosted.org", "download.pytorch.org", "github.com",
                "gitlab.com", "gitee.com", "bitbucket.org", "huggingface.co", "conda.anaconda.org",
                "repo.anaconda.com", "pypi.anaconda.org", "developer.download.nvidia.com",
                "mirrors.aliyun.com", "mirrors.tuna.tsinghua.edu.cn", "mirrors.ustc.edu.cn",
                "mirror.sjtu.edu.cn", "data.pyg.org", "data.dgl.ai", "wheels.vllm.ai",
                "www.paddlepaddle.org.cn", "download.openmmlab.com", "prefix.dev"),
        host);
}

bool index_is_open_to_all(const char *address)
{
    return strlist_has_nocase(STRLIST("pypi.nvidia.com", "pypi.ngc.nvidia.com", "wheels.vllm.ai",
                                      "flashinfer.ai", "abetlen.github.io",
                                      "www.paddlepaddle.org.cn", "aiinfra.pkgs.visualstudio.com"),
                              address_host(address));
}

/* A folder that indexes and their mirrors commonly have, or one such as cu126. */
static bool is_usual_folder(const char *name)
{
    enum { LONGEST_VERSION = 7 };
    const char *version = name + strspn(name, SMALL_LETTERS "-");
    if (consists_of(version, DIGITS ".") && strlen(version) <= LONGEST_VERSION)
        return strlist_has(STRLIST("cu", "cuda", "cuda-", "rocm", "torch"),
                           str_between(name, version));
    return strlist_has(STRLIST("simple", "+simple", "pypi", "python", "web", "whl", "wheels",
                               "packages", "repository", "artifactory", "api", "root", "cpu",
                               "nightly", "stable", "test", "anaconda", "cloud", "pkgs", "main",
                               "free", "conda", "conda-forge", "pytorch", "pytorch-wheels",
                               "nvidia", "label", "llama-cpp-python"),
                       name);
}

static bool is_wheel_name(const char *name)
{
    return str_ends(name, ".whl") && str_split(name, "-").count >= 5;
}

/* Git's servers take a secret only before the host. A name that is not plain words still counts as
 * one. */
static bool is_repository_name(const char *name)
{
    enum { LONGEST_WORD = 15 };
    StrList words = str_split(name, "-._");
    FOR_EACH (const char *, word, words)
        if (!consists_of(*word, SMALL_LETTERS) || strlen(*word) > LONGEST_WORD)
            return false;
    return true;
}

/* ssh proves who one is by a key, so neither the account nor the path is a secret. */
static bool is_plain_ssh(const char *rest)
{
    StrList names = str_split(str_until(rest, "/"), "@");
    if (names.count == 0 || names.count > 2 || !is_plain_word(rest, "-._~:/@+"))
        return false;
    return (names.count == 1 || is_plain_word(names.items[0], "-._")) &&
           is_host(names.items[names.count - 1]) && !str_contains(str_behind(rest, "/"), "@");
}

static bool is_harmless(const char *address)
{
    const char *scheme = str_until(address, ":");
    const char *rest = str_behind(without_commit(address), "://");
    if (!rest) /* The name of a channel, or a folder. */
        return (is_plain_word(address, "-._/") || *address == '/') &&
               !strlist_has(str_split(address, "/"), "t");
    if (str_eq(scheme, "file") || str_ends(scheme, "+file"))
        return true;
    if (str_eq(scheme, "git+ssh"))
        return is_plain_ssh(rest);
    if (str_starts(rest, JAX_RELEASES))
        return is_plain_word(rest, "-._/+%");
    const char *host = address_host(address);
    const char *path = str_after(str_or(str_after(rest, "git@"), rest), host);
    if (!path || (*path && *path != '/') || !is_plain_word(scheme, "+"))
        return false;
    StrList names = str_split(str_replace(path, "#subdirectory=", "/"), "/");
    FOR_EACH (const char *, name, names) {
        bool is_plain = is_plain_word(*name, "-._+%") && !str_eq(*name, "t");
        bool is_known = is_public_host(host) || is_wheel_name(*name) ||
                        (str_contains(scheme, "+") && is_repository_name(*name));
        if (!is_usual_folder(*name) && !(is_plain && is_known))
            return false;
    }
    return true;
}

const char *address_to_share(const char *address)
{
    if (is_harmless(address))
        return address;
    const char *scheme = str_until(address, ":");
    bool is_usual = strlist_has(STRLIST("http", "git+https", "git+http", "git+ssh"), scheme);
    return str_format("%s://%s" WITHHELD "%s", is_usual ? scheme : "https", address_host(address),
                      is_usual ? address_commit(address) : "");
}

const char *remote_to_share(const char *remote)
{
    const char *scheme = str_until(remote, ":");
    const char *rest = str_behind(remote, "://");
    if (*remote == '/')
        return str_format("file://%s", remote);
    /* The short form of ssh, as in git@github.com:acme/app.git. */
    if (!rest && str_contains(remote, ":") &&
        is_plain_ssh(str_format("%s/%s", scheme, str_behind(remote, ":"))))
        return remote;
    /* Without its account and password it still names the repository, and git asks for them. */
    const char *sign = rest && str_starts(scheme, "http") ? strrchr(rest, '@') : NULL;
    if (sign && !str_eq(address_host(remote), UNKNOWN_HOST))
        remote = str_format("%s://%s", scheme, sign + 1);
    const char *shared = address_to_share(str_format("git+%s", remote));
    return str_or(str_after(shared, "git+"), shared);
}

const char *pin_to_share(const char *line)
{
    const char *address = pin_address(line);
    return address ? str_format("%s%s", str_between(line, address), address_to_share(address))
                   : line;
}

static const char *word_to_share(const char *word)
{
    const char *start = strstr(word, "://");
    if (!start)
        return word;
    const char *end = word + strlen(word);
    while (start > word && (char_is_letter((unsigned char)start[-1]) || start[-1] == '+'))
        start--;
    while (strchr("\"').,;", end[-1]))
        end--;
    return str_format("%s%s%s", str_between(word, start), address_to_share(str_between(start, end)),
                      end);
}

const char *text_to_share(const char *text)
{
    Buffer result = {0};
    while (*text) {
        const char *word = str_until(text, " \t\r\n");
        buffer_add_text(&result, word_to_share(word));
        text += strlen(word);
        if (*text)
            buffer_add(&result, text++, 1);
    }
    return buffer_text(&result);
}

bool address_is_withheld(const char *address)
{
    return str_eq(str_behind(without_commit(address), "://"),
                  str_format("%s" WITHHELD, address_host(address)));
}

StrList address_secrets(const char *address)
{
    StrList of_host = str_split(address_host(address), ":");
    StrList pieces = str_split(str_behind(without_commit(address), "://"), "/:@?#&=");
    StrList secrets = {0};
    FOR_EACH (const char *, piece, pieces)
        if (!strlist_has(of_host, *piece) && !is_usual_folder(*piece))
            strlist_add(&secrets, *piece);
    return secrets;
}

StrList addresses_in(const char *text)
{
    StrList words = str_split(text, " \t\r\n");
    StrList addresses = {0};
    for (size_t first = 0, end = 1; first < words.count; first = end++) {
        while (end < words.count && !str_contains(words.items[end], "://") &&
               (*words.items[end] != '/' || str_contains(words.items[end], "@")))
            end++;
        strlist_add(&addresses, str_join((StrList){words.items + first, end - first}, "%20"));
    }
    return addresses;
}
