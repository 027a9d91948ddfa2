/* The profiles in the home: a folder for each registration, and in it one for each generation. */
#pragma once

#include "shared/facts/facts.h"
#include "shared/recovery/profile.h"

/* Ends the name of an empty file beside a generation, so that one listing tells. */
#define WORKED ".worked"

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

typedef struct {
    const char *id;
    const char *former_id; /* Of the registration that the distro had before a move, or NULL. */
    const Profile *look;
    bool works;
} Recording;

/* Adds the look to what is on record. Writes nothing if the newest generation holds all that, and
 * is marked already. */
Error store_record(const char *home, const Recording *recording);

/* The look, with what only these generations know. */
Profile store_completed(const char *home, Generations generations, const Profile *look);

/* Whether its warning has been ended, or it can have none. */
bool store_is_closed(const char *home, const char *id);

/* Ends the warning of the lost distro that this profile belongs to. No file goes. */
Error store_close(const LostProfile *lost);

/* Saved wheels and toolkits lie here, never in the cache. Each has its digest in NAME.sha256. */
const char *store_files(const char *home);
const char *saved_toolkit_name(const InventoryToolkit *toolkit);
bool is_saved(const char *files, const char *name);

/* Whether NVIDIA's archives lack that toolkit, or its cuDNN. */
bool toolkit_is_irreplaceable(const InventoryToolkit *toolkit);
