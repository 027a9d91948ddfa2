/* The environments that were found able to use the GPU, so that a status need not probe them again
 * while nothing that bears on them has changed. */
#pragma once

#include "shared/facts/distro.h"

typedef struct {
    const char *root;
    const char *key; /* All that it depends on but files. */
    long long stamp;
    StrList paths;
} SoundEnvironment;

typedef struct {
    const char *key;
    LIST(SoundEnvironment) earlier, now;
    bool has_news;
} SoundEnvironments;

/* A list that is missing or damaged is empty. */
SoundEnvironments sound_environments_load(const DistroFacts *facts);

/* Whether it is on the list, and all is as it was. */
bool sound_environments_take(SoundEnvironments *sound, const char *root);

void sound_environments_put(SoundEnvironments *sound, const OtherEnvironment *other);

/* Keeps those that were taken or put. A failure only costs the next status its time. */
void sound_environments_store(const SoundEnvironments *sound);
