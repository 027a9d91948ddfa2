#include "shared/disk/space.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/os/console.h"

enum { ANSWER_FORMAT = 1 };

static const Schema cache_space_schema =
    SCHEMA(CacheSpace, TEXT_FIELD(CacheSpace, owner), TEXT_FIELD(CacheSpace, path),
           NUMBER_FIELD(CacheSpace, bytes), NUMBER_FIELD(CacheSpace, linked_bytes),
           BOOL_FIELD(CacheSpace, is_partial), BOOL_FIELD(CacheSpace, on_windows_drive),
           TEXT_FIELD(CacheSpace, command), TEXT_FIELD(CacheSpace, caution));

const Schema inner_space_schema = SCHEMA(InnerSpace, NUMBER_FIELD(InnerSpace, used_bytes),
                                         RECORDS_FIELD(InnerSpace, caches, cache_space_schema));

static const Schema disk_file_schema =
    SCHEMA(DiskFile, TEXT_FIELD(DiskFile, path), NUMBER_FIELD(DiskFile, bytes),
           BOOL_FIELD(DiskFile, is_sparse), BOOL_FIELD(DiskFile, is_compressed),
           BOOL_FIELD(DiskFile, is_encrypted), RECORD_FIELD(DiskFile, volume, volume_schema));

static const Schema distro_space_schema =
    SCHEMA(DistroSpace, TEXT_FIELD(DistroSpace, name), BOOL_FIELD(DistroSpace, is_wsl1),
           BOOL_FIELD(DistroSpace, is_internal), RECORD_FIELD(DistroSpace, file, disk_file_schema),
           RECORD_FIELD(DistroSpace, inner, inner_space_schema), TEXT_FIELD(DistroSpace, not_asked),
           TEXT_FIELD(DistroSpace, used_at));

const Schema compaction_schema =
    SCHEMA(Compaction, TEXT_FIELD(Compaction, distro), TEXT_FIELD(Compaction, began_at),
           NUMBER_FIELD(Compaction, before_bytes), NUMBER_FIELD(Compaction, after_bytes),
           BOOL_FIELD(Compaction, is_over), TEXT_FIELD(Compaction, error),
           TEXT_FIELD(Compaction, start_error), TEXT_FIELD(Compaction, not_started));

const Schema space_survey_schema =
    SCHEMA(SpaceSurvey, RECORDS_FIELD(SpaceSurvey, distros, distro_space_schema),
           RECORD_FIELD(SpaceSurvey, docker_data, disk_file_schema),
           RECORD_FIELD(SpaceSurvey, last_compaction, compaction_schema),
           BOOL_FIELD(SpaceSurvey, is_compacting));

long long space_to_gain(const DistroSpace *distro)
{
    if (distro->file.bytes <= 0 || distro->inner.used_bytes <= 0)
        return -1;
    return size_max(distro->file.bytes - distro->inner.used_bytes, 0);
}

Error obstacle_to_compacting(const DistroSpace *distro)
{
    const DiskFile *file = &distro->file;
    if (distro->is_wsl1)
        return str_format(TR("%s runs in WSL1, which has no disk to compact: a deleted file frees "
                             "its space at once."),
                          distro->name);
    if (distro->is_internal)
        return str_format(TR("%s belongs to a container program, which looks after its disk."),
                          distro->name);
    if (file->bytes <= 0)
        return str_format(TR("The disk of %s is missing or cannot be read. See wslcuda status."),
                          distro->name);
    if (file->is_sparse)
        return str_format(TR("%s is a sparse file, which Windows does not compact. To end that, "
                             "make a backup, leave room for the file's whole length, stop WSL and "
                             "run: wsl --manage %s --set-sparse false"),
                          file->path, quote_powershell(distro->name));
    if (file->is_compressed || file->is_encrypted)
        return str_format(file->is_compressed
                              ? TR("NTFS has compressed %s, and Windows compacts no such file. "
                                   "Stop WSL, and turn that off under Properties, Advanced.")
                              : TR("NTFS has encrypted %s, and Windows compacts no such file. Stop "
                                   "WSL, and turn that off under Properties, Advanced."),
                          file->path);
    return NULL;
}

Error space_read_answer(const Schema *schema, Bytes output, void *record)
{
    Error error = schema_parse_stored(schema, ANSWER_FORMAT, output, record);
    return error ? str_format(TR("Its answer is unusable. %s"), error) : NULL;
}

void space_print_answer(const Schema *schema, const void *record)
{
    print_json(schema_write_stored(schema, ANSWER_FORMAT, record));
}
