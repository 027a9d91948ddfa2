#include "shared/plan/package_choices.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"

#include <string.h>

Wish *wishes_add_framework(Wishes *wishes, const GpuPackage *descriptor, WishReason reason)
{
    FOR_EACH (Wish, wish, wishes->frameworks)
        if (wish->descriptor == descriptor)
            return wish;
    Wish *slot = LIST_ADD(wishes->frameworks);
    for (; slot > wishes->frameworks.items && slot[-1].descriptor > descriptor; slot--)
        *slot = slot[-1];
    *slot = (Wish){.is_wanted = true, .descriptor = descriptor, .reason = reason};
    return slot;
}

PackageWish *wishes_add_package(Wishes *wishes, const KnownPackage *known, WishReason reason)
{
    FOR_EACH (PackageWish, wish, wishes->packages)
        if (wish->known == known)
            return wish;
    PackageWish *wish = LIST_ADD(wishes->packages);
    *wish = (PackageWish){.known = known, .reason = reason};
    return wish;
}

Wishes wishes_for(const GpuPackage *descriptor, const char *version)
{
    Wishes wishes = {0};
    wishes_add_framework(&wishes, descriptor, WISH_NAMED)->version = version;
    return wishes;
}

Wishes wishes_with_needs(const Wishes *wishes)
{
    Wishes all = *wishes;
    all.frameworks.items = NULL;
    all.packages.items = NULL;
    all.frameworks.count = all.packages.count = 0;
    FOR_EACH (const Wish, wish, wishes->frameworks)
        *LIST_ADD(all.frameworks) = *wish;
    FOR_EACH (const PackageWish, wish, wishes->packages)
        *LIST_ADD(all.packages) = *wish;
    for (size_t i = 0; i < all.packages.count; i++) {
        PackageWish wish = all.packages.items[i];
        FOR_EACH (const char *const, name, wish.known->needs) {
            if (!descriptor_named(*name)) {
                wishes_add_package(&all, known_package_named(*name), WISH_NEEDED);
                continue;
            }
            Wish *base = wishes_add_framework(&all, descriptor_named(*name), WISH_NEEDED);
            base->version = str_or(base->version, torch_that_is_followed(&wish));
        }
    }
    return all;
}

StrList wish_names(void)
{
    StrList names = descriptor_names();
    FOR_ROWS (KnownPackage, known, known_packages)
        if (known->builds->source)
            strlist_add(&names, known->name);
    strlist_extend(&names, STRLIST("cuda", "cudnn", "nccl"));
    return names;
}

/* Adds the wish, and gives the place of its version. Returns NULL for an unknown name. */
static const char **version_of_wish(Wishes *wishes, const char *name)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (str_eq(descriptor->name, name) || texts_have(descriptor->aliases, name))
            return &wishes_add_framework(wishes, descriptor, WISH_NAMED)->version;
    const KnownPackage *known = known_package_named(package_name_normalised(name));
    if (known && known->builds->source)
        return &wishes_add_package(wishes, known, WISH_NAMED)->version;
    Wish *part = NULL;
    if (str_eq(name, "cuda"))
        part = &wishes->cuda;
    else if (str_eq(name, "cudnn"))
        part = &wishes->cudnn;
    else if (str_eq(name, "nccl"))
        part = &wishes->nccl;
    if (!part)
        return NULL;
    part->is_wanted = true;
    return &part->version;
}

static Error unknown_name(const char *name)
{
    StrList names = wish_names();
    strlist_add(&names, "python");
    if (version_is_valid(name))
        return str_format(TR("%s stands alone. Join a version to its name, as in torch=2.8."),
                          name);
    /* As cupy-cuda12x, whose CUDA is for the plan to choose. */
    const KnownPackage *known = known_package_of(package_name_normalised(name));
    const char *nearest = known ? known->name : str_nearest(name, names);
    return nearest ? str_format(TR("There is no package \"%s\". Did you mean %s?"), name, nearest)
                   : str_format(TR("There is no package \"%s\". The names are: %s."), name,
                                str_join(names, ", "));
}

static Error read_version(const char *word, const char *text, const char **version)
{
    if (*text != '=')
        return str_format(TR("\"%s\": name one version with =, as in torch=2.8."), word);
    text = str_until(text + strspn(text, "=v"), "+");
    /* A release stands for its post-releases too. */
    if (str_contains(text, ".post"))
        text = str_between(text, strstr(text, ".post"));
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
    const char **wish = version_of_wish(wishes, name);
    if (!wish && !str_eq(name, "python"))
        return unknown_name(name);
    Error error = lower[strlen(name)] ? read_version(word, lower + strlen(name), &version) : NULL;
    if (error)
        return error;
    if (!wish)
        return version_length(version) >= 2
                   ? narrow(&wishes->python, version_major_minor(version), name)
                   : TR("Name Python with two numbers, as in python=3.11.");
    const char *cuda = cuda_of_build_label(str_behind(lower, "+"));
    if (cuda)
        error = narrow(&wishes->cuda.version, cuda, "cuda");
    else if (str_contains(lower, "+"))
        error = str_format(TR("\"%s\" names no build for CUDA."), word);
    return error ? error : narrow(wish, version, name);
}

Error wishes_parse(StrList words, Wishes *wishes)
{
    *wishes = (Wishes){.takes_what_is_brought = true};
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
    return wishes->frameworks.count + wishes->packages.count > 0;
}
