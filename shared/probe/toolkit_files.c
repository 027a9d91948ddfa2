#include "shared/probe/toolkit_files.h"

#include "shared/base/json.h"
#include "shared/base/version.h"
#include "shared/os/files.h"

#include <string.h>

/* The headers run to a megabyte, and tell their versions near the top. */
enum { HEADER_START = 32000 };

static const char *version_in_json(const char *root)
{
    const char *text = file_text(path_join(root, "version.json"));
    json_t *object = NULL;
    if (!text || json_parse_object(bytes_of(text), &object))
        return NULL;
    return json_string_value(json_object_get(json_object_get(object, "cuda"), "version"));
}

StrList toolkit_header_folders(void)
{
    return STRLIST("include", "targets/x86_64-linux/include", "include/x86_64-linux-gnu");
}

const char *toolkit_header(const char *root, const char *name)
{
    StrList places = toolkit_header_folders();
    FOR_EACH (const char *, place, places)
        *place = path_join(*place, name);
    return first_existing(root, places);
}

static bool find_definition(const char *text, const char *name, long long *number)
{
    while ((text = str_behind(text, "define"))) {
        const char *value = str_after(text + strspn(text, " \t"), name);
        if (!value || !char_is_blank(*value))
            continue;
        value += strspn(value, " \t(");
        if (str_take_number(&value, number))
            return true;
    }
    return false;
}

const char *header_version(const char *path, StrList names)
{
    const char *text = path ? file_start(path, HEADER_START) : NULL;
    StrList parts = {0};
    long long number = 0;
    while (parts.count < names.count && find_definition(text, names.items[parts.count], &number))
        strlist_add(&parts, str_format("%lld", number));
    return parts.count > 0 ? str_join(parts, ".") : NULL;
}

static const char *version_in_headers(const char *root)
{
    const char *number =
        header_version(toolkit_header(root, "cuda_runtime_api.h"), STRLIST("CUDART_VERSION"));
    if (!number)
        number = header_version(toolkit_header(root, "cuda.h"), STRLIST("CUDA_VERSION"));
    return version_part(number, 0) >= 1000 ? version_from_cuda_number(version_part(number, 0))
                                           : NULL;
}

const char *toolkit_version(const char *root)
{
    /* The third part of these versions can be a date, so only two are trusted. */
    const char *version = version_in_json(root);
    if (!version_is_valid(version))
        version = str_after(file_text(path_join(root, "version.txt")), "CUDA Version ");
    if (!version_is_valid(version))
        version = version_in_headers(root);
    return version ? version_major_minor(version) : "";
}

const char *cudnn_header(const char *root, const char **version)
{
    const char *header =
        str_or(toolkit_header(root, "cudnn_version.h"), toolkit_header(root, "cudnn.h"));
    *version = header_version(header, STRLIST("CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"));
    return header;
}

const char *nccl_header(const char *root, const char **version)
{
    const char *header = toolkit_header(root, "nccl.h");
    *version = header_version(header, STRLIST("NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"));
    return header;
}

/* Reads the first "MACRO > N" or "MACRO >= N" of a condition, as the newest that passes. */
static long long newest_passing(const char *condition, const char *macro)
{
    const char *bound = str_behind(condition, str_format("%s>", macro));
    return str_starts(bound, "=") ? version_part(bound + 1, 0) - 1 : version_part(bound, 0);
}

CompilerLimits compiler_limits_parse(const char *header)
{
    CompilerLimits limits = {0};
    const char *condition = "";
    StrList lines = str_split(header, "\r\n");
    FOR_EACH (const char *, line, lines) {
        if (str_starts(*line, "#if"))
            condition = str_join(str_split(*line, " \t"), "");
        if (!str_starts(*line, "#error"))
            continue;
        if (str_contains(*line, "unsupported GNU version"))
            limits.newest_gcc = newest_passing(condition, "__GNUC__");
        if (str_contains(*line, "unsupported clang version"))
            limits.newest_clang = newest_passing(condition, "__clang_major__");
        if (str_contains(*line, "unsupported Microsoft Visual Studio version")) {
            limits.oldest_msvc = version_part(str_behind(condition, "_MSC_VER<"), 0);
            limits.newest_msvc = newest_passing(condition, "_MSC_VER");
        }
    }
    return limits;
}

CompilerLimits toolkit_compiler_limits(const char *root)
{
    /* Before CUDA 9 it stood one folder higher. */
    const char *header =
        str_or(toolkit_header(root, "crt/host_config.h"), toolkit_header(root, "host_config.h"));
    return compiler_limits_parse(header ? file_start(header, HEADER_START) : NULL);
}
