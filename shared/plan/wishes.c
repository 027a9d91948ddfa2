#include "shared/plan/plan.h"

#include "shared/base/version.h"

#include <string.h>

/* Adds it in its place, if it is new. */
static Wish *wish_of_framework(Wishes *wishes, const GpuPackage *descriptor)
{
    FOR_EACH (Wish, wish, wishes->frameworks)
        if (wish->descriptor == descriptor)
            return wish;
    Wish *slot = LIST_ADD(wishes->frameworks);
    for (; slot > wishes->frameworks.items && slot[-1].descriptor > descriptor; slot--)
        *slot = slot[-1];
    *slot = (Wish){.is_wanted = true, .descriptor = descriptor};
    return slot;
}

Wishes wishes_for(const GpuPackage *descriptor, const char *version)
{
    Wishes wishes = {0};
    wish_of_framework(&wishes, descriptor)->version = version;
    return wishes;
}

StrList wish_names(void)
{
    StrList names = descriptor_names();
    strlist_extend(&names, STRLIST("cuda", "cudnn", "nccl"));
    return names;
}

static Wish *wish_named(Wishes *wishes, const char *name)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (str_eq(descriptor->name, name) || texts_have(descriptor->aliases, name))
            return wish_of_framework(wishes, descriptor);
    if (str_eq(name, "cuda"))
        return &wishes->cuda;
    if (str_eq(name, "cudnn"))
        return &wishes->cudnn;
    return str_eq(name, "nccl") ? &wishes->nccl : NULL;
}

static Error unknown_name(const char *name)
{
    StrList names = wish_names();
    strlist_add(&names, "python");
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
    const char *cuda = cuda_of_build_label(str_behind(lower, "+"));
    if (cuda)
        error = narrow(&wishes->cuda.version, cuda, "cuda");
    else if (str_contains(lower, "+"))
        error = str_format(TR("\"%s\" names no build for CUDA."), word);
    return error ? error : narrow(&wish->version, version, name);
}

Error wishes_parse(StrList words, Wishes *wishes)
{
    *wishes = (Wishes){0};
    FOR_EACH (const char *, word, words) {
        Error error = error_refused(take(*word, wishes));
        if (error)
            return error;
    }
    if (wishes_name_a_framework(wishes) || wishes->cuda.is_wanted || wishes->cudnn.is_wanted ||
        wishes->nccl.is_wanted)
        return NULL;
    return error_refused(TR("Name a framework or a part of CUDA as well, such as torch or cuda."));
}

bool wishes_name_a_framework(const Wishes *wishes)
{
    return wishes->frameworks.count > 0;
}
