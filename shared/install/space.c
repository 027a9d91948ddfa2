#include "shared/install/install.h"

#include "shared/base/size.h"
#include "shared/install/own_side.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/side.h"

/* What NVIDIA's libraries take unpacked, against their xz archives, in percent. A rule of thumb. */
enum { UNPACKED_PERCENT = 200 };

const char *free_space_text(const Volume *volume)
{
    return str_empty(volume->name) ? TR("an unknown amount") : size_text(volume->free_bytes);
}

Error lack_of_room(const Volume *volume, const char *place, long long needed, const char *advice)
{
    return str_empty(volume->name) || volume->free_bytes >= needed
               ? NULL
               : str_format(TR("%s has %s free, and needs at least %s. %s"), place,
                            free_space_text(volume), size_text(needed), advice);
}

Error describe_space(const InstallRequest *request, Archives archives, Step *step)
{
    long long packed = 0;
    long long to_fetch = 0;
    long long unpacked = 0;
    FOR_EACH (const Archive, archive, archives) {
        packed += archive->size;
        unpacked += str_ends(archive->file, ".tar") ? archive->size
                                                    : archive->size / 100 * UNPACKED_PERCENT;
        if (archive->url && !file_exists(archive->file))
            to_fetch +=
                size_max(archive->size - file_size(str_format("%s.part", archive->file)), 0);
    }
    const char *cache = request->source.cache;
    Volume of_cache = probe_volume(cache);
    Volume of_prefix = probe_volume(step->path);
    if (to_fetch > 0)
        strlist_add(&step->description,
                    str_format(TR("Download: %s into %s, where %s is free."), size_text(to_fetch),
                               cache, free_space_text(&of_cache)));
    strlist_add(&step->description, str_format(TR("Unpacked: about %s, where %s is free."),
                                               size_text(unpacked), free_space_text(&of_prefix)));
    const char *for_cache =
        side_is_windows
            ? TR("wslcuda config set " CACHE_SETTING "=DIR puts the downloads elsewhere.")
            : TR("wslcuda cache move puts the downloads elsewhere.");
    Error error =
        str_or(lack_of_room(&of_cache, cache, to_fetch, for_cache),
               lack_of_room(&of_prefix, step->path, packed, TR("--prefix names another folder.")));
    if (side_linux_extras)
        error = str_or(error, side_linux_extras->describe_drive(request->facts, packed, step));
    return error;
}
