/* Reads NVIDIA's redistrib_*.json. It comes from the network, so nothing in it is trusted. */
#include "shared/download/manifest.h"

#include "shared/base/version.h"

#include <string.h>

enum { SHA256_BYTES = 32 };

static bool is_plain_path(const char *path)
{
    for (const char *c = path; c && *c; c++)
        if (!char_is_letter(*c) && !char_is_digit(*c) && !strchr("._+-/", *c))
            return false;
    return !str_empty(path) && char_is_letter(*path) && !str_contains(path, "..") &&
           !str_ends(path, "/") && !str_contains(path, "/.") && !str_contains(path, "/-");
}

static const char *text_in(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static Error read_entry(const json_t *entry, Archive *archive)
{
    Bytes digest;
    archive->file = text_in(entry, "relative_path");
    archive->sha256 = str_lower(str_or(text_in(entry, "sha256"), ""));
    if (!str_to_number(text_in(entry, "size"), &archive->size))
        archive->size = json_integer_value(json_object_get(entry, "size"));
    if (!is_plain_path(archive->file))
        return str_format(TR("Its path for %s, \"%.100s\", is no plain path inside its folder."),
                          archive->name, str_or(archive->file, ""));
    if (!bytes_from_hex(archive->sha256, &digest) || digest.size != SHA256_BYTES ||
        archive->size <= 0 || archive->size > 1LL << 40)
        return str_format(TR("It lacks the SHA-256 or the size of %s."), archive->name);
    return NULL;
}

Error manifest_parse(Bytes bytes, const char *platform, StrList components, const char *cuda,
                     Archives *archives)
{
    json_t *manifest = NULL;
    if (*str_trim(str_or(bytes.data, "")) == '<')
        return TR("It is a web page. A proxy or a login page may be in the way.");
    Error error = json_parse_object(bytes, &manifest);
    FOR_EACH (const char *, name, components) {
        const json_t *component = error ? NULL : json_object_get(manifest, *name);
        const json_t *entry = json_object_get(component, platform);
        if (entry && !json_object_get(entry, "relative_path"))
            entry = json_object_get(entry, str_format("cuda%lld", version_part(cuda, 0)));
        if (!entry)
            continue;
        Archive *archive = LIST_ADD(*archives);
        *archive = (Archive){.name = str_eq(*name, "libnccl") ? "nccl" : *name,
                             .version = str_or(text_in(component, "version"), "0")};
        error = read_entry(entry, archive);
    }
    return error;
}

static void add_if_archive(const json_t *entry, Archives *archives)
{
    Archive archive = {.name = ""};
    if (json_object_get(entry, "relative_path") && !read_entry(entry, &archive))
        *LIST_ADD(*archives) = archive;
}

Archives manifest_all_archives(Bytes bytes)
{
    Archives archives = {0};
    json_t *manifest = NULL;
    if (json_parse_object(bytes, &manifest))
        return archives;
    const char *name = NULL;
    json_t *component = NULL;
    json_object_foreach(manifest, name, component)
    {
        json_t *entry = json_object_get(component, LINUX_PLATFORM);
        add_if_archive(entry, &archives);
        const char *cuda = NULL;
        json_t *variant = NULL;
        json_object_foreach(entry, cuda, variant) add_if_archive(variant, &archives);
    }
    return archives;
}
