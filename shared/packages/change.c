#include "shared/packages/change.h"

#include "shared/os/files.h"

enum { CHANGE_FORMAT = 1 };

/* clang-format off */
static const Schema changed_schema = SCHEMA(ChangedPackage,
    TEXT_FIELD(ChangedPackage, name),
    TEXT_FIELD(ChangedPackage, old_version),
    TEXT_FIELD(ChangedPackage, new_version),
    LONG_RECORDS_FIELD(ChangedPackage, added, recorded_file_schema),
    LONG_RECORDS_FIELD(ChangedPackage, replaced, recorded_file_schema));

static const Schema change_schema = SCHEMA(PackageChange,
    RECORDS_FIELD(PackageChange, packages, changed_schema),
    TEXTS_FIELD(PackageChange, records));
/* clang-format on */

const char *package_change_path(const char *root, const char *id)
{
    return path_join(root, str_format(OWN_FOLDER "/packages-%s.json", id));
}

Error package_change_read(const char *root, const char *id, PackageChange *change)
{
    const char *path = package_change_path(root, id);
    Error error = record_parse(path, &change_schema, CHANGE_FORMAT, change);
    FOR_EACH (const ChangedPackage, package, change->packages) {
        if (!error)
            error = record_check_paths(path, package->added);
        if (!error)
            error = record_check_paths(path, package->replaced);
    }
    return error;
}

Error package_change_write(const char *root, const char *id, const PackageChange *change)
{
    return record_store(package_change_path(root, id), &change_schema, CHANGE_FORMAT, change);
}
