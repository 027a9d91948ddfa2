#include "shared/plan/plan.h"

#include "shared/base/version.h"

#include <string.h>

static Wish *wish_named(Wishes *wishes, const char *name)
{
    if (strlist_has(STRLIST("torch", "pytorch"), name))
        return &wishes->frameworks[TORCH];
    if (strlist_has(STRLIST("tensorflow", "tensorflow-gpu", "tensorflow_gpu", "tf"), name))
        return &wishes->frameworks[TENSORFLOW];
    if (str_eq(name, "jax"))
        return &wishes->frameworks[JAX];
    if (str_eq(name, "cuda"))
        return &wishes->cuda;
    if (str_eq(name, "cudnn"))
        return &wishes->cudnn;
    return str_eq(name, "nccl") ? &wishes->nccl : NULL;
}

static Error unknown_name(const char *name)
{
    StrList names = STRLIST("torch", "tensorflow", "jax", "cuda", "cudnn", "nccl", "python");
    if (version_is_valid(name))
        return str_format(TR("%s stands alone. Join a version to its name, as in torch=2.8."),
                          name);
    const char *nearest = str_nearest(name, names);
    return nearest ? str_format(TR("There is no package \"%s\". Did you mean %s?"), name, nearest)
                   : str_format(TR("There is no package \"%s\". The names are: %s."), name,
                                str_join(names, ", "));
}

static Error read_version(const char *word, const char *text, const char **version)
{
    if (*text != '=')
        return str_format(TR("\"%s\": name one version with =, as in torch=2.8."), word);
    text = str_until(text + strspn(text, "=v"), "+");
    if (str_ends(text, ".*") || str_ends(text, ".x"))
        text = mem_copy(text, strlen(text) - 2);
    if (text[strspn(text, "0123456789.")] ||
        version_length(text) != (int)str_split(text, ".").count || !version_is_valid(text) ||
        str_ends(text, "."))
        return str_format(TR("\"%s\": a version is numbers with dots, such as 2.10 or 2.10.1."),
                          word);
    *version = text;
    return NULL;
}

/* Of two versions for one name the longer counts, if they agree. */
static Error narrow(const char **known, const char *version, const char *name)
{
    if (*known && version && !version_is_of(*known, version) && !version_is_of(version, *known))
        return str_format(TR("%s is named with two versions, %s and %s."), name, *known, version);
    if (version_length(version) > version_length(*known))
        *known = version;
    return NULL;
}

static Error take(const char *word, Wishes *wishes)
{
    const char *lower = str_lower(word);
    const char *name = str_until(lower, "=<>~!");
    const char *version = NULL;
    Wish *wish = wish_named(wishes, name);
    if (!wish && !str_eq(name, "python"))
        return unknown_name(name);
    Error error = lower[strlen(name)] ? read_version(word, lower + strlen(name), &version) : NULL;
    if (error)
        return error;
    if (!wish)
        return version_length(version) >= 2
                   ? narrow(&wishes->python, version_major_minor(version), name)
                   : TR("Name Python with two numbers, as in python=3.11.");
    wish->is_wanted = true;
    /* PyTorch's 2.8.0+cu126 also names the CUDA. */
    long long build = version_part(str_behind(lower, "+cu"), 0);
    if (build > 0)
        error =
            narrow(&wishes->cuda.version, str_format("%lld.%lld", build / 10, build % 10), "cuda");
    else if (str_contains(lower, "+"))
        error = str_format(TR("\"%s\" names no build for CUDA."), word);
    return error ? error : narrow(&wish->version, version, name);
}

Error wishes_parse(StrList words, Wishes *wishes)
{
    *wishes = (Wishes){0};
    FOR_EACH (const char *, word, words) {
        Error error = take(*word, wishes);
        if (error)
            return error;
    }
    return wishes_name_a_framework(wishes) || wishes->cuda.is_wanted || wishes->cudnn.is_wanted ||
                   wishes->nccl.is_wanted
               ? NULL
               : TR("Name a framework or a part of CUDA as well, such as torch or cuda.");
}

bool wishes_name_a_framework(const Wishes *wishes)
{
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        if (wishes->frameworks[id].is_wanted)
            return true;
    return false;
}
