#include "wsl/disk/caches.h"

#include "shared/base/json.h"
#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/task.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"
#include "wsl/probe/cache_places.h"

#include <fnmatch.h>

typedef struct {
    const char *owner;
    const char *places;   /* As in cache_places.h. The last is in HOME/.cache. */
    const char *contents; /* Patterns of its folders; NULL if all in it is the cache. */
    const char *programs; /* The first that is there answers `cache dir`. */
    const char *clearing; /* Its words that clear the cache which it has named. */
    const char *caution;
} CacheKind;

#define MODELS_CAUTION TR_LATER("A model that has been withdrawn cannot be downloaded again.")

static const CacheKind kinds[] = {
    {"pip", "PIP_CACHE_DIR XDG_CACHE_HOME/pip HOME/.cache/pip", "http http-v2 wheels", "pip pip3",
     "cache purge",
     TR_LATER("Wheels that pip has compiled go too. wslcuda save keeps those in use.")},
    {"uv", "UV_CACHE_DIR XDG_CACHE_HOME/uv HOME/.cache/uv", NULL, "uv", "cache clean", NULL},
    {"Hugging Face", HUGGING_FACE_PLACES, "models--* datasets--* spaces--*", NULL, NULL,
     MODELS_CAUTION},
    {"Hugging Face",
     "HF_DATASETS_CACHE HF_HOME/datasets XDG_CACHE_HOME/huggingface/datasets "
     "HOME/.cache/huggingface/datasets",
     NULL, NULL, NULL, TR_LATER("Data sets are then downloaded and prepared again.")},
    {"Hugging Face",
     "HF_XET_CACHE HF_HOME/xet XDG_CACHE_HOME/huggingface/xet HOME/.cache/huggingface/xet", NULL,
     NULL, NULL, NULL},
    {"PyTorch", TORCH_HUB_PLACES, NULL, NULL, NULL, MODELS_CAUTION},
};

/* Where the installers of conda and its like put them. */
#define CONDA_ROOTS                                                                                \
    "HOME/miniforge3 HOME/miniconda3 HOME/anaconda3 HOME/mambaforge HOME/micromamba HOME/.conda "  \
    "HOME/.local/share/mamba MAMBA_ROOT_PREFIX"

/* Returns NULL for a path that is not absolute, or is no folder. */
static const char *real_folder(const char *path)
{
    path = linux_path_of_typed(str_or(path, ""));
    return *path == '/' && folder_exists(path) ? os_real_path(path) : NULL;
}

static const char *folder_at(const char *place)
{
    const char *variable = str_until(place, "/");
    const char *value = str_eq(variable, "HOME") ? user_home() : os_variable(variable);
    return str_empty(value) ? NULL
                            : real_folder(str_format("%s%s", value, str_after(place, variable)));
}

static bool is_new(FoundCaches found, const char *folder)
{
    FOR_EACH (const FoundCache, cache, found)
        if (str_eq(cache->path, folder))
            return false;
    return folder;
}

/* As it is typed in this user's terminal. */
static const char *typed_name(const char *program)
{
    const char *name = path_name(program);
    bool is_on_path = str_eq(os_find_program(name, os_variable("PATH")), program);
    return quote_posix(is_on_path ? name : program);
}

static Task ask(const char *program, const char *words, int timeout_seconds)
{
    if (!program)
        return (Task){.start = os_result(OS_NOT_FOUND)};
    OsCommand command = {.argv = STRLIST(program),
                         .environment = STRLIST("NO_COLOR=1", "FORCE_COLOR"),
                         .user = sudo_user()};
    strlist_extend(&command.argv, str_split(words, " "));
    return task_start(&command, timeout_seconds * 1000LL);
}

static Bytes answer_of(Task *task)
{
    task_finish(task);
    return task_succeeded(task) ? task->state.output : bytes_of("");
}

static const char *program_of(const CacheKind *kind)
{
    const char *program = NULL;
    StrList names = str_split(kind->programs, " ");
    FOR_EACH (const char *, name, names)
        program = program ? program : find_tool(*name);
    return program;
}

/* Whether the folder's path ends as the tool's default does, so that it can be nothing else. */
static bool has_usual_name(const CacheKind *kind, const char *folder)
{
    return str_ends(folder, str_behind(kind->places, " HOME/.cache"));
}

/* Gives the cache its parts, and returns them as words for rm. */
static StrList find_parts(const CacheKind *kind, FoundCache *cache)
{
    const char *folder = cache->path;
    if (!kind->contents) {
        cache->parts = STRLIST(folder);
        return STRLIST(quote_posix(folder));
    }
    StrList words = {0};
    StrList patterns = str_split(kind->contents, " ");
    StrList names = os_subfolder_names(folder);
    FOR_EACH (const char *, pattern, patterns) {
        FOR_EACH (const char *, name, names) {
            if (fnmatch(*pattern, *name, 0) != 0)
                continue;
            strlist_add(&cache->parts, path_join(folder, *name));
            strlist_add_once(&words, path_join(quote_posix(folder), *pattern));
        }
    }
    return words;
}

/* `command` is the tool's own, if it has named this folder. rm is never offered for the whole of a
 * folder that the user has chosen, which may hold anything. */
static void add_cache(FoundCaches *found, const CacheKind *kind, const char *folder,
                      const char *command)
{
    if (!is_new(*found, folder))
        return;
    FoundCache cache = {
        .owner = kind->owner, .path = folder, .caution = kind->caution ? TR(kind->caution) : NULL};
    StrList words = find_parts(kind, &cache);
    if (command)
        cache.command = command;
    else if (has_usual_name(kind, folder) || (kind->contents && !kind->programs))
        cache.command = str_format("rm -r %s", str_join(words, " "));
    else if (kind->contents)
        cache.command = str_format("%s %s --cache-dir %s", str_until(kind->programs, " "),
                                   kind->clearing, quote_posix(folder));
    else
        cache.caution = TR("You have named this folder, and it may hold more than the cache. Look "
                           "into it before you delete anything.");
    *LIST_ADD(*found) = cache;
}

static void add_kind(FoundCaches *found, const CacheKind *kind, Task *question)
{
    Bytes answer = answer_of(question);
    const char *in_use = real_folder(str_trim(mem_copy(answer.data, answer.size)));
    if (in_use)
        add_cache(found, kind, in_use,
                  str_format("%s %s", typed_name(program_of(kind)), kind->clearing));
    StrList places = str_split(kind->places, " ");
    FOR_EACH (const char *, place, places)
        add_cache(found, kind, folder_at(*place), NULL);
}

/* conda calls them pkgs_dirs, and mamba the package cache. */
static StrList folders_told_by_conda(Task *question)
{
    StrList folders = {0};
    json_t *info = NULL;
    if (json_parse_object(answer_of(question), &info))
        return folders;
    const json_t *told = json_object_get(info, "pkgs_dirs");
    told = told ? told : json_object_get(info, "package cache");
    for (size_t i = 0; i < json_array_size(told); i++)
        strlist_add(&folders, json_string_value(json_array_get(told, i)));
    return folders;
}

/* Environments may hold symbolic links into this cache, so only conda itself is to clear it. The
 * variable keeps it to this one folder. */
static void add_conda_cache(FoundCaches *found, const char *path, const char *conda)
{
    const char *folder = real_folder(path);
    if (!is_new(*found, folder))
        return;
    const char *own = first_existing(path_parent(folder), STRLIST("bin/conda"));
    const char *program = str_or(own, conda);
    *LIST_ADD(*found) =
        (FoundCache){.owner = "conda",
                     .path = folder,
                     .parts = STRLIST(folder),
                     .command = str_format("CONDA_PKGS_DIRS=%s %s clean --all", quote_posix(folder),
                                           program ? typed_name(program) : "conda")};
}

static void add_conda_caches(FoundCaches *found, const char *conda, Task *question)
{
    StrList folders = folders_told_by_conda(question);
    strlist_extend(&folders, str_split(os_variable("CONDA_PKGS_DIRS"), ","));
    StrList roots = str_split(CONDA_ROOTS, " ");
    FOR_EACH (const char *, root, roots)
        strlist_add(&folders, folder_at(path_join(*root, "pkgs")));
    FOR_EACH (const char *, folder, folders)
        add_conda_cache(found, *folder, conda);
}

FoundCaches find_caches(int timeout_seconds)
{
    const char *conda = find_conda_program();
    Task conda_question = ask(conda, "info --json", timeout_seconds);
    Task questions[COUNT_OF(kinds)];
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        questions[i] = ask(program_of(&kinds[i]), "cache dir", timeout_seconds);
    FoundCaches found = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_kind(&found, &kinds[i], &questions[i]);
    add_conda_caches(&found, conda, &conda_question);
    return found;
}
