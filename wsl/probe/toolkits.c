#include "probe/probes.h"

#include "base/version.h"
#include "os/files.h"
#include "os/linux.h"

#include <string.h>

#define DEFAULT_TOOLKIT "/usr/local/cuda"

static const char *version_in_json(const char *root)
{
    const char *text = file_text(path_join(root, "version.json"));
    json_t *object = NULL;
    if (!text || json_parse_object(bytes_of(text), &object))
        return NULL;
    return json_string_value(json_object_get(json_object_get(object, "cuda"), "version"));
}

/* The headers are over a megabyte of comments in all, so this looks in the smaller one first. */
static const char *version_in_headers(const char *root)
{
    enum { HEADER_LIMIT = 8 << 20 };
    static const char *const folders[] = {"include", "targets/x86_64-linux/include"};
    static const struct {
        const char *file, *definition;
    } headers[] = {{"cuda_runtime_api.h", "#define CUDART_VERSION "},
                   {"cuda.h", "#define CUDA_VERSION "}};
    for (size_t i = 0; i < COUNT_OF(folders) * COUNT_OF(headers); i++) {
        const char *definition = headers[i % COUNT_OF(headers)].definition;
        const char *path = path_join(path_join(root, folders[i / COUNT_OF(headers)]),
                                     headers[i % COUNT_OF(headers)].file);
        Bytes header;
        const char *found =
            os_read_file(path, HEADER_LIMIT, &header).code ? NULL : strstr(header.data, definition);
        if (!found)
            continue;
        found += strlen(definition);
        found += strspn(found, " \t");
        long long number = 0;
        if (str_take_number(&found, &number) && number >= 1000)
            return version_from_cuda_number(number);
    }
    return NULL;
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

/* Returns the resolved root if the folder is a toolkit, or NULL. */
static const char *consider(ToolkitFacts *facts, const char *folder)
{
    const char *root = real_path(folder);
    if (!root)
        return NULL;
    FOR_EACH (const Toolkit, known, facts->found)
        if (str_eq(known->root, root))
            return root;
    bool has_nvcc = file_is_executable(path_join(root, "bin/nvcc"));
    const char *version =
        has_nvcc || str_starts(path_name(root), "cuda") ? toolkit_version(root) : "";
    if (!has_nvcc && !*version)
        return NULL;
    *LIST_ADD(facts->found) =
        (Toolkit){root, version, has_nvcc, file_is_same(root, DEFAULT_TOOLKIT)};
    return root;
}

static void consider_children(ToolkitFacts *facts, const char *folder)
{
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names)
        if (str_starts(*name, "cuda"))
            consider(facts, path_join(folder, *name));
}

static void follow_nvcc(ToolkitFacts *facts, const char *search_path)
{
    const char *nvcc = find_program("nvcc", search_path);
    const char *target = real_path(nvcc);
    if (!target)
        return;
    /* A link to something else, such as ccache, is a wrapper. */
    bool is_nvcc = str_eq(path_name(target), "nvcc");
    const char *root = is_nvcc ? consider(facts, path_parent(path_parent(target))) : NULL;
    *LIST_ADD(facts->pointers) = (ToolkitPointer){"PATH", nvcc, root};
    /* nvcc looks for its profile beside the name that it was started by. */
    facts->nvcc_is_stray_link = is_nvcc &&
                                file_exists(path_join(path_parent(target), "nvcc.profile")) &&
                                !file_exists(path_join(path_parent(nvcc), "nvcc.profile"));
}

static void follow_variable(ToolkitFacts *facts, const char *variable, const char *value)
{
    if (str_empty(value))
        return;
    const char *root = consider(facts, value);
    *LIST_ADD(facts->pointers) = (ToolkitPointer){variable, value, root};
}

static void follow_library_path(ToolkitFacts *facts, const char *library_path)
{
    static const char *const endings[] = {"/targets/x86_64-linux/lib", "/lib64", "/lib"};
    StrList folders = str_split(library_path, ":");
    FOR_EACH (const char *, folder, folders) {
        const char *path = real_path(*folder);
        const char *root = NULL;
        for (size_t i = 0; i < COUNT_OF(endings) && !root; i++)
            if (str_ends(path, endings[i]) && !str_eq(path, "/usr/lib"))
                root = consider(facts, mem_copy(path, strlen(path) - strlen(endings[i])));
        if (root)
            *LIST_ADD(facts->pointers) = (ToolkitPointer){"LD_LIBRARY_PATH", *folder, root};
    }
}

ToolkitFacts probe_toolkits(const ShellFacts *shell)
{
    ToolkitFacts facts = {.searched = true};
    follow_nvcc(&facts, shell->path);
    follow_variable(&facts, "CUDA_HOME", shell->cuda_home);
    follow_variable(&facts, "CUDA_PATH", shell->cuda_path);
    follow_library_path(&facts, shell->ld_library_path);
    consider(&facts, shell->conda_prefix);
    consider_children(&facts, "/usr/local");
    consider_children(&facts, "/opt");
    consider(&facts, "/usr");
    if (*user_home()) {
        consider_children(&facts, user_home());
        consider_children(&facts, path_join(user_home(), ".local"));
    }
    return facts;
}
