#include "shared/recovery/saved_list.h"

#include "shared/os/files.h"
#include "shared/recovery/profile_values.h"

enum { SAVED_LIST_FORMAT = 1, SAVED_LIST_LIMIT = 64 << 20 };

/* clang-format off */
static const Schema saved_package_schema = SCHEMA(SavedPackage,
    TEXT_FIELD(SavedPackage, pin),
    TEXT_FIELD(SavedPackage, file),
    TEXT_FIELD(SavedPackage, channel));

static const Schema saved_list_schema = SCHEMA(SavedList,
    LONG_RECORDS_FIELD(SavedList, packages, saved_package_schema),
    RECORDS_FIELD(SavedList, tools, saved_package_schema));
/* clang-format on */

const char *saved_key(const char *text)
{
    return str_format("%08x", bytes_hash(bytes_of(text)));
}

const char *saved_list_path(const char *files, const char *distro,
                            const InventoryEnvironment *environment)
{
    const char *owner = str_format("%s\n%s\n%s", str_lower(str_or(distro, "")), environment->folder,
                                   environment->python);
    return path_join(path_join(files, "lists"), str_format("%s.json", saved_key(owner)));
}

/* A list beside a profile may come from anybody. */
static bool are_plain(SavedPackages saved)
{
    FOR_EACH (const SavedPackage, package, saved)
        if (!is_plain_word(package->file, "-._+!/") ||
            (*package->channel && !is_plain_word(package->channel, "-._~:/%+")))
            return false;
    return true;
}

Error saved_list_read(const char *path, SavedList *list)
{
    Bytes bytes;
    *list = (SavedList){0};
    OsResult result = file_read(path, SAVED_LIST_LIMIT, &bytes);
    if (result.code)
        return result.code == OS_NOT_FOUND ? NULL : cannot_read(path, result);
    Error error = schema_parse_stored(&saved_list_schema, SAVED_LIST_FORMAT, bytes, list);
    if (error)
        error = str_format("%s: %s", path, error);
    if (!error && !(are_plain(list->packages) && are_plain(list->tools)))
        error = str_format(TR("%s names something that is no saved file."), path);
    if (error)
        *list = (SavedList){0};
    return error;
}

Error saved_list_write(const char *path, const SavedList *list)
{
    const char *text =
        json_render(schema_write_stored(&saved_list_schema, SAVED_LIST_FORMAT, list));
    Error error = cannot_make(path_parent(path), folder_make_all(path_parent(path)));
    return error ? error
                 : cannot_write(path, os_write_file(path, bytes_of(text), OS_WRITE_DURABLE));
}

const char *saved_pin(const ProfilePackage *package)
{
    return package->editable ? str_format("-e %s", package->pin) : package->pin;
}

const SavedPackage *saved_package(SavedPackages saved, const char *pin)
{
    FOR_EACH (const SavedPackage, package, saved)
        if (str_eq(package->pin, pin))
            return package;
    return NULL;
}

void saved_package_put(SavedPackages *saved, SavedPackage package)
{
    SavedPackage *place = (SavedPackage *)saved_package(*saved, package.pin);
    *(place ? place : LIST_ADD(*saved)) = package;
}

const char *saved_checkout_name(const InventoryCheckout *checkout)
{
    return str_format("checkouts/%s.bundle", str_or(checkout->commit, "none"));
}
