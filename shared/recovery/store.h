/* The profiles in the home: a folder for each registration, and in it one for each generation. */
#pragma once

#include "shared/facts/facts.h"
#include "shared/recovery/profile.h"

typedef struct {
    const char *folder;
    const char *recorded; /* As in 2026-12-25 12:00 UTC. */
    bool has_worked;
} Generation;

typedef LIST(Generation) Generations;

/* Returns the name of that distro's folder, or NULL if its registration is not known. */
const char *store_id(const DistroHalf *half);
StrList store_ids(const char *home);

/* Newest first. */
Generations store_generations(const char *home, const char *id);
Generations generations_in(const char *parent);
const char *generation_file(const Generation *generation);

/* Returns the newest that has worked and can be read, or NULL. */
const Generation *read_last_working(Generations generations, Profile *profile);

/* Writes nothing if the newest generation is the same, and marked already. */
Error store_record(const char *home, const char *id, const Profile *profile, bool works);

/* The profiles of distros that are gone, and neither restored nor dismissed. Newest first. */
LostProfiles store_lost(const char *home, const Facts *facts);

/* Ends the warning of the lost distro that this profile belongs to. No file goes. */
Error store_close(const LostProfile *lost);

/* The folders of all environments on record, which a search of the usual places could miss. */
StrList store_known_environments(const char *home);

/* Saved wheels and toolkits lie here, never in the cache. Each has its digest in NAME.sha256. */
const char *store_files(const char *home);
const char *saved_toolkit_name(const InventoryToolkit *toolkit);
bool is_saved(const char *files, const char *name);

/* Whether NVIDIA's archives lack that toolkit, or its cuDNN. */
bool toolkit_is_irreplaceable(const InventoryToolkit *toolkit);
