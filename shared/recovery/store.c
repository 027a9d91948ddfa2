#include "shared/recovery/store.h"

#include "shared/base/version.h"
#include "shared/compat/archives.h"
#include "shared/compat/toolkit.h"
#include "shared/handshake/cache.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"
#include "shared/recovery/known_folders.h"
#include "shared/recovery/merge.h"
#include "shared/recovery/thinning.h"

#include <string.h>

#define PLAIN_LINUX "linux"
#define CLOSED "closed"
#define LAST_LOOK "last-look"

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

/* Tells one look from another, far faster than rendering its pins would. */
static const char *digest_of(const Profile *look)
{
    const Inventory *inventory = &look->inventory;
    Profile bare = *look;
    bare.inventory.environments.items = NULL;
    bare.inventory.environments.count = 0;
    unsigned of_pins = 0;
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        const StrList lists[] = {environment->pip, environment->conda};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            FOR_EACH (const char *, pin, lists[i])
                of_pins = of_pins * 31 + bytes_hash(bytes_of(*pin));
            of_pins = of_pins * 31 + 1;
        }
        InventoryEnvironment *copy = LIST_ADD(bare.inventory.environments);
        *copy = *environment;
        copy->pip = copy->conda = (StrList){0};
    }
    Buffer rest = {0};
    ProfileFiles files = profile_render(&bare);
    FOR_EACH (const ProfileFile, file, files)
        buffer_add_text(&rest, file->text);
    buffer_add_text(&rest, str_format("%s\n%s\n%d%d", str_join(inventory->gone, "\n"),
                                      str_join(inventory->accounts, "\n"),
                                      inventory->knows_variables, inventory->knows_selection));
    return str_format("%08x%08x", of_pins, bytes_hash(buffer_bytes(&rest)));
}

/* Says that this look has led to that generation, and that nobody has edited it since. */
static const char *last_look_text(const char *digest, const Generation *generation)
{
    const char *ini = str_or(file_text_noting_errors(generation_file(generation)), "");
    return str_format("%s %s %08x\n", digest, path_name(generation->folder),
                      bytes_hash(bytes_of(ini)));
}

/* A generation that was damaged or wrongly edited must not cost what only the record knows. */
static Profile newest_readable(Generations generations)
{
    Profile profile;
    FOR_EACH (const Generation, generation, generations)
        if (!profile_read(generation_file(generation), &profile))
            return profile;
    return (Profile){0};
}

Profile store_completed(const char *home, Generations generations, const Profile *look)
{
    Profile earlier = newest_readable(generations);
    return profile_merge(&earlier, look, store_files(home));
}

static const char *next_generation(const char *parent, const Generation *newest)
{
    const char *time = str_replace(str_replace(time_stamp(), "-", ""), ":", "");
    long long number = newest->folder ? version_part(path_name(newest->folder), 0) : 0;
    return path_join(parent, str_format("%05lld-%.13sZ", number + 1, time));
}

/* Sets *newest to the generation that holds the look, which has no folder if there is nothing to
 * hold. */
static Error record_look(const char *home, const Recording *recording, Generations generations,
                         Generation *newest)
{
    const char *parent = in_store(home, recording->id);
    /* One that a virus scanner holds is no damaged one, and must not be passed over. */
    if (newest->folder)
        file_text_noting_errors(generation_file(newest));
    bool has_moved = generations.count == 0 && recording->former_id;
    Profile earlier =
        newest_readable(has_moved ? store_generations(home, recording->former_id) : generations);
    Profile profile = profile_merge(&earlier, recording->look, store_files(home));
    if (inventory_is_empty(&profile.inventory)) {
        *newest = (Generation){0};
        return NULL;
    }
    ProfileFiles files = profile_render(&profile);
    if (!newest->folder || !holds(newest->folder, files)) {
        *newest = (Generation){.folder = next_generation(parent, newest)};
        /* The newest generation is what restore builds, so none may lack what a fault has hidden.
         */
        Error error = read_error_about(parent);
        if (error || (error = add_generation(newest->folder, files)))
            return error;
    }
    return known_folders_write(parent, &profile.inventory);
}

Error store_record(const char *home, const Recording *recording)
{
    const char *parent = in_store(home, recording->id);
    Generations generations = generations_in(parent);
    Generation newest = generations.count > 0 ? generations.items[0] : (Generation){0};
    const char *digest = digest_of(recording->look);
    const char *last_look = newest.folder ? file_text(path_join(parent, LAST_LOOK)) : NULL;
    bool is_as_before = last_look && !recording->look->inventory.is_thorough &&
                        str_eq(last_look, last_look_text(digest, &newest));
    Error error = is_as_before ? NULL : record_look(home, recording, generations, &newest);
    if (error || !newest.folder)
        return error;
    if (recording->works && !newest.has_worked &&
        (error = write_in(parent, str_format("%s" WORKED, path_name(newest.folder)), "")))
        return error;
    if (is_as_before)
        return NULL;
    generations_thin(generations_in(parent));
    const char *text = last_look_text(digest, &newest);
    /* It only saves time, so a failure is none of the profile's. */
    if (!str_eq(text, last_look) && !read_error_about(parent))
        write_in(parent, LAST_LOOK, text);
    return NULL;
}

bool store_is_closed(const char *home, const char *id)
{
    return str_eq(id, PLAIN_LINUX) || file_exists(path_join(in_store(home, id), CLOSED));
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
