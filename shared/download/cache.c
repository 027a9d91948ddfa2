#include "shared/download/cache.h"

#include "shared/download/digest.h"
#include "shared/download/manifest.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"

#include <string.h>

#define MARKS ".downloaded"
#define MARK ".mark"
#define PART ".part"

/* A look at one product's folder. */
typedef struct {
    const char *folder;
    CacheCare care;
    Error error; /* The first thing that could not be read. */
} Survey;

StrList cache_products(void)
{
    return STRLIST("cuda", "cudnn", "nccl", "tools");
}

const char *cache_part_of(const char *path)
{
    return str_format("%s" PART, path);
}

const char *cache_whole_of(const char *path)
{
    return str_ends(path, PART) ? mem_copy(path, strlen(path) - strlen(PART)) : path;
}

static const char *mark_of(const char *path)
{
    return str_format("%s/" MARKS "/%s" MARK, path_parent(path), path_name(cache_whole_of(path)));
}

static const char *other_name(const char *path)
{
    return str_format("%s/wslcuda-%s", path_parent(path), path_name(path));
}

static const char *stamp_of(const OsFileInfo *info)
{
    return str_format("%lld %lld\n", info->size, info->modified);
}

static bool went_well(Survey *survey, const char *path, OsResult result)
{
    if (result.code != OS_NOT_FOUND && result.code != OS_NOT_A_FILE && result.code != OS_TOO_LARGE)
        survey->error = str_or(survey->error, cannot_read(path, result));
    return !result.code;
}

static StrList names_in(Survey *survey, const char *folder)
{
    StrList names = {0};
    went_well(survey, folder, os_list_folder(folder, &names));
    strlist_sort(&names);
    return names;
}

static bool is_plain_file(Survey *survey, const char *path, OsFileInfo *info)
{
    return went_well(survey, path, os_file_info(path, info)) && !info->is_folder &&
           !os_is_link(path);
}

/* The mark of a part is empty until the part is whole. */
static bool is_marked(Survey *survey, const char *path)
{
    OsFileInfo info;
    Bytes mark;
    return is_plain_file(survey, path, &info) &&
           went_well(survey, mark_of(path), file_read(mark_of(path), FILE_LIMIT, &mark)) &&
           (str_eq(mark.data, stamp_of(&info)) || (str_ends(path, PART) && mark.size == 0));
}

static bool is_manifest_name(const char *name)
{
    return str_contains(name, "redistrib_") && str_ends(cache_whole_of(name), ".json");
}

static bool has_digest(Survey *survey, const char *path, const char *wanted)
{
    const char *digest = NULL;
    Error error = digest_of_file(path, &digest);
    survey->error = str_or(survey->error, error);
    return str_eq(digest, wanted);
}

/* The first release left no marks. It fetched an archive only after its manifest. */
static bool came_by_manifest(Survey *survey, const char *path, const Archive *archive,
                             const OsFileInfo *manifest)
{
    enum { SLACK_SECONDS = 60 };
    OsFileInfo info;
    if (!is_plain_file(survey, path, &info) || info.modified + SLACK_SECONDS < manifest->modified)
        return false;
    if (str_ends(path, PART))
        return info.size <= archive->size;
    return info.size == archive->size &&
           (survey->care == CACHE_GLANCE || has_digest(survey, path, archive->sha256));
}

static void add_unmarked_manifest(Survey *survey, const char *name, StrList names, StrList *own)
{
    const char *path = path_join(survey->folder, name);
    OsFileInfo info;
    Bytes bytes;
    if (!is_plain_file(survey, path, &info) ||
        !went_well(survey, path, file_read(path, MANIFEST_LIMIT, &bytes)))
        return;
    Archives archives = manifest_all_archives(bytes);
    FOR_EACH (const Archive, archive, archives) {
        StrList forms = STRLIST(path_name(archive->file), cache_part_of(path_name(archive->file)));
        FOR_EACH (const char *, form, forms)
            if (strlist_has(names, *form) && !strlist_has(*own, *form) &&
                came_by_manifest(survey, path_join(survey->folder, *form), archive, &info))
                strlist_add(own, *form);
    }
    if (archives.count > 0)
        strlist_add(own, name);
}

static StrList own_names(Survey *survey)
{
    StrList names = names_in(survey, survey->folder);
    StrList own = {0};
    FOR_EACH (const char *, name, names)
        if (is_marked(survey, path_join(survey->folder, *name)))
            strlist_add(&own, *name);
    FOR_EACH (const char *, name, names)
        if (is_manifest_name(*name) && !strlist_has(own, *name))
            add_unmarked_manifest(survey, *name, names, &own);
    strlist_sort(&own);
    return own;
}

const char *cache_place(const char *path)
{
    const char *other = other_name(path);
    if (file_exists(mark_of(other)) && (file_exists(other) || file_exists(cache_part_of(other))))
        return cache_place(other);
    const char *part = cache_part_of(path);
    bool is_free = file_exists(path) || !file_exists(part) ||
                   strlist_has(own_names(&(Survey){.folder = path_parent(path)}), path_name(part));
    return is_free ? path : cache_place(other);
}

static Error write_mark(const char *path, const char *text)
{
    OsResult result = folder_make_all(path_parent(mark_of(path)));
    if (!result.code)
        result = os_write_file(mark_of(path), bytes_of(text), OS_WRITE_QUICK);
    return cannot_write(mark_of(path), result);
}

/* Another distro may just have finished the same file, and keeps its mark. */
Error cache_begin_file(const char *path)
{
    return is_marked(&(Survey){0}, path) ? NULL : write_mark(path, "");
}

/* The mark comes first, so that no download is ever without one. */
Error cache_finish_file(const char *path)
{
    const char *part = cache_part_of(path);
    OsFileInfo info;
    if (file_exists(path)) {
        os_remove_file(part);
        return NULL;
    }
    OsResult result = os_file_info(part, &info);
    Error error = result.code ? NULL : write_mark(path, stamp_of(&info));
    if (!error && !result.code)
        result = os_rename(part, path);
    return result.code == OS_NOT_FOUND && file_exists(path)
               ? NULL
               : str_or(error, cannot_write(path, result));
}

const char *cache_give_up_file(const char *path)
{
    if (is_marked(&(Survey){0}, path))
        os_remove_file(path);
    while (file_exists(path))
        path = other_name(path);
    return cache_place(path);
}

Error cache_downloads(const char *folder, CacheCare care, StrList *files)
{
    StrList products = cache_products();
    StrList manifests = {0};
    *files = (StrList){0};
    size_t read_errors_before = read_error_count();
    FOR_EACH (const char *, product, products) {
        Survey survey = {.folder = path_join(folder, *product), .care = care};
        StrList names = own_names(&survey);
        if (survey.error)
            return survey.error;
        FOR_EACH (const char *, name, names)
            strlist_add(is_manifest_name(*name) ? &manifests : files, path_join(*product, *name));
    }
    strlist_extend(files, manifests);
    return read_error_since(read_errors_before);
}

static Error remove_if_there(const char *path, OsResult (*remove)(const char *))
{
    OsResult result = remove(path);
    return result.code == OS_NOT_FOUND ? NULL : cannot_remove(path, result);
}

static Error remove_idle_marks(const char *folder)
{
    Survey survey = {.folder = folder};
    const char *marks = path_join(folder, MARKS);
    StrList names = names_in(&survey, marks);
    size_t standing = 0;
    FOR_EACH (const char *, name, names) {
        const char *mark = path_join(marks, *name);
        const char *path = path_join(folder, str_replace(*name, MARK, ""));
        if (str_ends(*name, MARK) &&
            (is_marked(&survey, path) || is_marked(&survey, cache_part_of(path))))
            standing++;
        else if (!survey.error)
            survey.error = remove_if_there(mark, os_remove_file);
    }
    return survey.error || standing > 0 || !folder_exists(marks)
               ? survey.error
               : remove_if_there(marks, os_remove_folder);
}

Error cache_remove(const char *folder, StrList files)
{
    Error error = NULL;
    size_t read_errors_before = read_error_count();
    FOR_EACH (const char *, file, files)
        if (!error)
            error = remove_if_there(path_join(folder, *file), os_remove_file);
    StrList products = cache_products();
    FOR_EACH (const char *, product, products)
        if (!error)
            error = remove_idle_marks(path_join(folder, *product));
    return str_or(error, read_error_since(read_errors_before));
}
