#include "shared/recovery/store.h"

#include "shared/base/version.h"
#include "shared/compat/archives.h"
#include "shared/compat/toolkit.h"
#include "shared/handshake/cache.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"

#include <string.h>

#define PLAIN_LINUX "linux"
#define WORKED ".worked" /* Beside the generation, so that one listing tells. */
#define CLOSED "closed"
#define ENVIRONMENTS "environments.txt"

static const char *in_store(const char *home, const char *name)
{
    return path_join(path_join(home, "profiles"), name);
}

const char *store_id(const DistroHalf *half)
{
    return half->facts.platform == PLATFORM_LINUX ? PLAIN_LINUX : guid_as_name(half->guid);
}

StrList store_ids(const char *home)
{
    StrList ids = {0};
    StrList names = folder_names(path_join(home, "profiles"));
    FOR_EACH (const char *, name, names)
        if (str_eq(*name, PLAIN_LINUX) || guid_as_name(*name))
            strlist_add(&ids, *name);
    return ids;
}

/* A generation's folder is named NUMBER-20261225T1200Z. The number orders them, whatever the clocks
 * say. */
Generations generations_in(const char *parent)
{
    Generations generations = {0};
    StrList names = folder_names(parent);
    for (size_t i = names.count; i-- > 0;) {
        const char *time = str_behind(names.items[i], "-");
        const char *folder = path_join(parent, names.items[i]);
        if (char_is_digit(*names.items[i]) && time && strlen(time) == strlen("20261225T1200Z"))
            *LIST_ADD(generations) =
                (Generation){folder,
                             str_format("%.4s-%.2s-%.2s %.2s:%.2s UTC", time, time + 4, time + 6,
                                        time + 9, time + 11),
                             strlist_has(names, str_format("%s" WORKED, names.items[i]))};
    }
    return generations;
}

const char *generation_file(const Generation *generation)
{
    return path_join(generation->folder, PROFILE_FILE);
}

Generations store_generations(const char *home, const char *id)
{
    return generations_in(in_store(home, id));
}

const Generation *read_last_working(Generations generations, Profile *profile)
{
    FOR_EACH (const Generation, generation, generations)
        if (generation->has_worked && !profile_read(generation_file(generation), profile))
            return generation;
    return NULL;
}

static Error write_in(const char *folder, const char *name, const char *text)
{
    OsResult result = folder_make_all(folder);
    if (!result.code)
        result = os_write_file(path_join(folder, name), bytes_of(text), OS_WRITE_DURABLE);
    remove_old_temporaries_near(path_join(folder, name));
    return cannot_write(folder, result);
}

static bool holds(const char *folder, ProfileFiles files)
{
    FOR_EACH (const ProfileFile, file, files)
        if (!str_eq(file_text(path_join(folder, file->name)), file->text))
            return false;
    return true;
}

static Error add_generation(const char *folder, ProfileFiles files)
{
    const char *draft = temporary_beside(path_join(path_parent(folder), ""));
    Error error = NULL;
    FOR_EACH (const ProfileFile, file, files)
        error = error ? error : write_in(draft, file->name, file->text);
    OsResult result = error ? os_result(OS_FAILED) : os_rename(draft, folder);
    if (!result.code) {
        remove_old_temporaries_near(folder);
        return NULL;
    }
    FOR_EACH (const ProfileFile, file, files)
        os_remove_file(path_join(draft, file->name));
    os_remove_folder(draft);
    /* The other side may just have recorded the same. */
    return error || holds(folder, files) ? error : cannot_write(folder, result);
}

StrList store_known_environments(const char *home)
{
    return str_split(file_text_noting_errors(in_store(home, ENVIRONMENTS)), "\r\n");
}

static Error add_known_environments(const char *home, const Inventory *inventory)
{
    size_t read_errors_before = read_error_count();
    StrList known = store_known_environments(home);
    size_t count = known.count;
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        strlist_add_once(&known, environment->folder);
    return known.count == count || read_error_since(read_errors_before)
               ? read_error_since(read_errors_before)
               : write_in(path_join(home, "profiles"), ENVIRONMENTS, str_join(known, "\n"));
}

/* A status takes no lock, and every distro adds to this one list. */
static Error note_environments(const char *home, const Inventory *inventory)
{
    if (inventory->environments.count == 0)
        return NULL;
    folder_make_all(path_join(home, "profiles"));
    bool has_claim = claim_file(in_store(home, ENVIRONMENTS));
    Error error = add_known_environments(home, inventory);
    if (has_claim)
        os_remove_file(claim_on(in_store(home, ENVIRONMENTS)));
    return error;
}

Error store_record(const char *home, const char *id, const Profile *profile, bool works)
{
    ProfileFiles files = profile_render(profile);
    Generations generations = store_generations(home, id);
    Generation newest = generations.count > 0 ? generations.items[0] : (Generation){0};
    Error error = NULL;
    if (!newest.folder || !holds(newest.folder, files)) {
        /* The newest generation is what restore builds, so none may lack what a fault has hidden.
         */
        if ((error = read_error_about(in_store(home, id))))
            return error;
        const char *time = str_replace(str_replace(time_stamp(), "-", ""), ":", "");
        long long number = newest.folder ? version_part(path_name(newest.folder), 0) : 0;
        newest = (Generation){
            .folder = path_join(in_store(home, id), str_format("%05lld-%.13sZ", number + 1, time))};
        /* After a kill in between, the next run still finds the generation missing. */
        error = note_environments(home, &profile->inventory);
        error = error ? error : add_generation(newest.folder, files);
    } else if (file_exists(claim_on(in_store(home, ENVIRONMENTS)))) {
        /* Taking the claim once more clears one that could not be removed. */
        error = note_environments(home, &profile->inventory);
    }
    return error || !works || newest.has_worked
               ? error
               : write_in(in_store(home, id), str_format("%s" WORKED, path_name(newest.folder)),
                          "");
}

static bool is_registered(const HostFacts *host, const char *id)
{
    FOR_EACH (const Registration, distro, host->distros)
        if (str_eq(guid_as_name(distro->guid), id))
            return true;
    return str_eq(id, PLAIN_LINUX);
}

static StrList missing_from(const Facts *facts, const Profile *profile)
{
    Inventory now = {0};
    FOR_EACH (const DistroHalf, half, facts->distros)
        if (str_eq_nocase(half->name, profile->distro))
            now = half->facts.inventory;
    StrList missing = {0};
    FOR_EACH (const InventoryToolkit, toolkit, profile->inventory.toolkits) {
        const InventoryToolkit *there = inventory_toolkit(&now, toolkit->cuda);
        if (!there || !str_eq(inventory_toolkit_text(there), inventory_toolkit_text(toolkit)))
            strlist_add(&missing, inventory_toolkit_text(toolkit));
    }
    FOR_EACH (const InventoryEnvironment, environment, profile->inventory.environments)
        if (!inventory_environment(&now, environment->folder))
            strlist_add(&missing, inventory_environment_text(environment));
    return missing;
}

LostProfiles store_lost(const char *home, const Facts *facts)
{
    LostProfiles all = {0};
    bool knows = facts->host_contact.freshness == FACTS_LIVE &&
                 facts->host.wsl.distros_listed != SEEN_UNKNOWN;
    StrList ids = knows ? store_ids(home) : (StrList){0};
    FOR_EACH (const char *, id, ids) {
        if (is_registered(&facts->host, *id) || file_exists(path_join(in_store(home, *id), CLOSED)))
            continue;
        Generations generations = store_generations(home, *id);
        if (generations.count == 0)
            continue;
        Profile profile;
        LostProfile lost = {.path = generation_file(generations.items),
                            .recorded = generations.items[0].recorded};
        Error error = profile_read(lost.path, &profile);
        lost.distro = str_or(profile.distro, "");
        lost.missing = error ? STRLIST(error) : missing_from(facts, &profile);
        LostProfile *slot = LIST_ADD(all);
        for (; slot > all.items && strcmp(slot[-1].recorded, lost.recorded) < 0; slot--)
            *slot = slot[-1];
        *slot = lost;
    }
    return all;
}

Error store_close(const LostProfile *lost)
{
    return write_in(path_parent(path_parent(lost->path)), CLOSED, "");
}

const char *store_files(const char *home)
{
    return in_store(home, "saved");
}

const char *saved_toolkit_name(const InventoryToolkit *toolkit)
{
    return str_format("%s%s.tar",
                      str_lower(str_join(str_split(inventory_toolkit_text(toolkit), ", "), "-")),
                      toolkit->is_minimal ? "-minimal" : "");
}

bool is_saved(const char *files, const char *name)
{
    return file_exists(path_join(files, name)) &&
           file_exists(str_format("%s.sha256", path_join(files, name)));
}

bool toolkit_is_irreplaceable(const InventoryToolkit *toolkit)
{
    const CudaRelease *release = cuda_release(toolkit->cuda);
    StrList labels = archive_labels("cudnn");
    return (release && release->runfile) ||
           (!str_empty(toolkit->cudnn) &&
            version_compare(version_major_minor(toolkit->cudnn),
                            version_major_minor(labels.items[labels.count - 1])) < 0);
}
