#include "shared/projects/resolution.h"

#include "shared/base/json.h"
#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"

#include <string.h>

static const char *text_in(const json_t *object, const char *member)
{
    return str_or(json_string_value(json_object_get(object, member)), "");
}

static Error unusable(const char *tool, Error cause)
{
    return str_format(TR("The answer of %s is unusable. %s"), tool,
                      str_or(cause, TR("It lists no packages.")));
}

static ResolvedPackage *add_package(Resolution *resolution, const json_t *record, bool is_of_conda)
{
    const char *name = text_in(record, "name");
    ResolvedPackage *package = LIST_ADD(resolution->packages);
    *package = (ResolvedPackage){.name = is_of_conda ? name : package_name_normalised(name),
                                 .version = text_in(record, "version"),
                                 .is_of_conda = is_of_conda,
                                 .build = text_in(record, "build")};
    if (is_of_conda && str_eq(name, "python") && version_length(package->version) >= 2)
        resolution->python = version_major_minor(package->version);
    return package;
}

Error resolution_of_pip(Bytes report, Resolution *resolution)
{
    json_t *answer = NULL;
    Error error = json_parse_object(report, &answer);
    const json_t *list = error ? NULL : json_object_get(answer, "install");
    if (!json_is_array(list))
        return unusable("pip", error);
    *resolution = (Resolution){0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        add_package(resolution, json_object_get(item, "metadata"), false)->is_direct =
            json_is_true(json_object_get(item, "is_direct"));
    }
    return NULL;
}

Error resolution_of_conda(Bytes answer, Resolution *resolution)
{
    json_t *object = NULL;
    Error error = json_parse_object(answer, &object);
    const json_t *list = error ? NULL : json_object_get(json_object_get(object, "actions"), "LINK");
    if (!json_is_array(list))
        return unusable("micromamba", error);
    *resolution = (Resolution){0};
    for (size_t i = 0; i < json_array_size(list); i++)
        add_package(resolution, json_array_get(list, i), true);
    return NULL;
}

/* pixi quotes it as TOML does. A table, as with a channel, is not taken. */
static const char *plain_versions(const char *spec)
{
    const char *bare = str_replace(spec, "\"", "");
    return *bare && !bare[strspn(bare, "0123456789.*<>=!~,|")] ? bare : NULL;
}

Error resolution_of_pixi(Bytes answer, Resolution *resolution)
{
    json_t *object = NULL;
    const char *wrapped = str_format("{\"list\": %.*s}", (int)answer.size, answer.data);
    Error error = json_parse_object(bytes_of(wrapped), &object);
    const json_t *list = error ? NULL : json_object_get(object, "list");
    if (!json_is_array(list))
        return unusable("pixi", error);
    *resolution = (Resolution){0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *record = json_array_get(list, i);
        ResolvedPackage *package =
            add_package(resolution, record, str_eq(text_in(record, "kind"), "conda"));
        const char *spec = text_in(record, "requested_spec");
        package->wanted = *spec ? plain_versions(spec) : "*";
    }
    return NULL;
}

/* Takes "torch==2.8.0" or "torch @ https://host/torch-2.8.0%2Bcu128-cp311-linux_x86_64.whl". */
static const char *version_in(const char *line)
{
    const char *address = str_behind(line, " @ ");
    if (!address)
        return str_until(str_or(str_behind(line, "=="), ""), " ");
    const char *file = path_name(str_until(address, "#? "));
    if (!str_ends(file, ".whl"))
        return "";
    return str_replace(str_lower(str_until(str_or(str_behind(file, "-"), ""), "-")), "%2b", "+");
}

Resolution resolution_of_uv(const char *said)
{
    Resolution resolution = {0};
    StrList lines = str_lines(said);
    FOR_EACH (const char *, line, lines) {
        const char *added = str_after(*line, " + ");
        const char *python = str_after(*line, "Using CPython ");
        if (added)
            *LIST_ADD(resolution.packages) =
                (ResolvedPackage){.name = requirement_parse(added).name,
                                  .version = version_in(added),
                                  .is_direct = str_contains(added, " @ "),
                                  .build = ""};
        else if (version_length(python) >= 2)
            resolution.python = version_major_minor(python);
    }
    return resolution;
}

static const ResolvedPackage *find(const Resolution *resolution, const char *name, bool is_of_conda)
{
    FOR_EACH (const ResolvedPackage, package, resolution->packages)
        if (package->is_of_conda == is_of_conda && str_eq(package->name, name))
            return package;
    return NULL;
}

const ResolvedPackage *resolved_by_pip(const Resolution *resolution, const char *name)
{
    return find(resolution, name, false);
}

const ResolvedPackage *resolved_by_conda(const Resolution *resolution, const char *name)
{
    return find(resolution, name, true);
}

const char *resolved_runtime(const Resolution *resolution)
{
    const char *cuda = NULL;
    FOR_EACH (const ResolvedPackage, package, resolution->packages) {
        if (package->is_of_conda || !str_starts(package->name, "nvidia-cuda-runtime") ||
            version_length(package->version) < 2)
            continue;
        /* With two of them, neither tells whose it is. */
        if (cuda)
            return NULL;
        cuda = version_major_minor(package->version);
    }
    return cuda;
}
