#include "wsl/probe/sound_environments.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "wsl/os/state_file.h"
#include "wsl/python/watched.h"

#include <time.h>

#define LIST_FILE "sound-environments.json"

enum { LIST_FORMAT = 1, SECONDS_A_DAY = 24 * 3600 };

/* clang-format off */
static const Schema entry_schema = SCHEMA(SoundEnvironment,
    TEXT_FIELD(SoundEnvironment, root),
    TEXT_FIELD(SoundEnvironment, key),
    NUMBER_FIELD(SoundEnvironment, stamp),
    TEXTS_FIELD(SoundEnvironment, paths));

static const Schema list_schema = SCHEMA(SoundEnvironments,
    RECORDS_FIELD(SoundEnvironments, now, entry_schema));
/* clang-format on */

/* It holds the day, so that a change which nothing here watches shows by tomorrow. */
static const char *key_of(const DistroFacts *facts)
{
    StrList parts =
        STRLIST(WSLCUDA_VERSION, str_format("%lld", (long long)time(NULL) / SECONDS_A_DAY),
                str_or(facts->gpu.cuda.cuda_version, ""));
    FOR_EACH (const Gpu, gpu, facts->gpu.cuda.gpus)
        strlist_add(&parts, str_or(gpu->capability, ""));
    FOR_EACH (const Toolkit, toolkit, facts->toolkits.found)
        strlist_add(&parts, toolkit->root);
    StrList names = STRLIST("LD_LIBRARY_PATH", "LD_PRELOAD", "CUDA_HOME", "CUDA_PATH", "XLA_FLAGS",
                            "PYTHONPATH", "GLIBC_TUNABLES");
    FOR_EACH (const char *, name, names)
        strlist_add(&parts, str_or(variable_in(facts->shell.variables, *name), ""));
    return str_format("%08x", bytes_hash(bytes_of(str_join(parts, "\n"))));
}

SoundEnvironments sound_environments_load(const DistroFacts *facts)
{
    SoundEnvironments sound = {.key = key_of(facts)};
    const char *text = state_file(LIST_FILE) ? file_text(state_file(LIST_FILE)) : NULL;
    SoundEnvironments stored;
    if (text && !schema_parse_stored(&list_schema, LIST_FORMAT, bytes_of(text), &stored))
        sound.earlier = stored.now;
    return sound;
}

bool sound_environments_take(SoundEnvironments *sound, const char *root)
{
    FOR_EACH (const SoundEnvironment, entry, sound->earlier) {
        if (!str_eq(entry->root, root) || !str_eq(entry->key, sound->key) ||
            stamp_of_paths(entry->paths) != entry->stamp)
            continue;
        *LIST_ADD(sound->now) = *entry;
        return true;
    }
    return false;
}

static StrList paths_that_bear_on(const OtherEnvironment *other)
{
    const PythonFacts *python = &other->python;
    const char *root = python->environment.root;
    StrList paths = STRLIST("/etc/ld.so.cache", path_join(root, "conda-meta"),
                            path_join(root, "etc/conda/activate.d"), str_or(python->python, root));
    strlist_extend(&paths, python->sites);
    strlist_extend(&paths, activation_files(&python->environment));
    strlist_extend(&paths, str_split(other->shell.ld_library_path, ":"));
    FOR_EACH (const ScannedPackage, package, python->scanned)
        FOR_EACH (const Library, library, package->code.libraries)
            if (library_winner(library))
                strlist_add_once(&paths, library_winner(library)->path);
    return paths;
}

void sound_environments_put(SoundEnvironments *sound, const OtherEnvironment *other)
{
    Watched watched = {0};
    StrList paths = paths_that_bear_on(other);
    FOR_EACH (const char *, path, paths)
        watch(&watched, *path);
    if (watched.is_unsettled)
        return;
    *LIST_ADD(sound->now) = (SoundEnvironment){other->python.environment.root, sound->key,
                                               watched_stamp(&watched), paths};
    sound->has_news = true;
}

void sound_environments_store(const SoundEnvironments *sound)
{
    if (sound->has_news)
        state_file_write(LIST_FILE,
                         json_render(schema_write_stored(&list_schema, LIST_FORMAT, sound)));
}
