#include "wsl/install/install.h"

#include "shared/base/size.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "wsl/os/mounts.h"

/* What NVIDIA's libraries take unpacked, against their xz archives, in percent. A rule of thumb. */
enum { UNPACKED_PERCENT = 200 };

static const char *free_text(const Volume *volume)
{
    return str_empty(volume->name) ? TR("an unknown amount") : size_text(volume->free_bytes);
}

static Error lack_of_room(const Volume *volume, const char *place, long long needed,
                          const char *advice)
{
    return str_empty(volume->name) || volume->free_bytes >= needed
               ? NULL
               : str_format(TR("%s has %s free, and needs at least %s. %s"), place,
                            free_text(volume), size_text(needed), advice);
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
                               cache, free_text(&of_cache)));
    strlist_add(&step->description, str_format(TR("Unpacked: about %s, where %s is free."),
                                               size_text(unpacked), free_text(&of_prefix)));
    Error error =
        str_or(lack_of_room(&of_cache, cache, to_fetch,
                            TR("wslcuda cache move puts the downloads elsewhere.")),
               lack_of_room(&of_prefix, step->path, packed, TR("--prefix names another folder.")));
    /* The distro's disk is a file that grows, and df does not show the drive under it filling. */
    const Facts *facts = request->facts;
    const Registration *distro =
        registration_find(facts->host.distros, facts->distros.items[0].name);
    if (!distro || facts->host_contact.freshness != FACTS_LIVE ||
        mounts_on_drive(mounts_now(), step->path))
        return error;
    strlist_add(&step->description,
                str_format(TR("The distro's disk grows on %s, where %s is free."),
                           distro->volume.name, free_text(&distro->volume)));
    return str_or(error,
                  lack_of_room(&distro->volume, distro->volume.name, packed + NEARLY_FULL_BYTES,
                               TR("A full drive can damage the distro.")));
}
