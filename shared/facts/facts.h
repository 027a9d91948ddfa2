/* Everything that one status knows: both halves, and how each was obtained. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/facts/host.h"

typedef enum { FACTS_ABSENT, FACTS_CACHED, FACTS_LIVE } Freshness;

extern const char *const freshness_names[];

/* Why a half is not live. */
typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_NOT_ASKED,
    OBSTACLE_NO_WINDOWS,
    OBSTACLE_NO_PROGRAM,
    OBSTACLE_NO_INTEROP,
    OBSTACLE_INTEROP_DISABLED,
    OBSTACLE_NO_DRIVE,
    OBSTACLE_NO_HOME,
    OBSTACLE_SWAP_HAZARD,
    OBSTACLE_DISTRO_BUSY,
    OBSTACLE_DISK_MISSING,
    OBSTACLE_DISK_FULL,
    OBSTACLE_WSL_ERROR, /* The message is wsl.exe's error code, or else its sentence. */
    OBSTACLE_START_TIMEOUT,
    OBSTACLE_NO_REPLY,
} Obstacle;

typedef struct {
    Freshness freshness;
    Obstacle obstacle;
    const char *message;
} Contact;

typedef struct {
    const char *name; /* Empty on plain Linux. */
    const char *guid;
    Contact contact;
    DistroFacts facts;
    RecoveryFacts recovery;
} DistroHalf;

static inline bool half_is_live_wsl2(const DistroHalf *half)
{
    return half->contact.freshness == FACTS_LIVE && half->facts.platform == PLATFORM_WSL2;
}

/* Takes NULL. */
static inline bool half_is_windows(const DistroHalf *half)
{
    return half && half->facts.platform == PLATFORM_WINDOWS;
}

/* WSL refuses to start a distro while it exports or converts it. */
static inline bool half_is_being_copied(const DistroHalf *half)
{
    return half->contact.obstacle == OBSTACLE_WSL_ERROR &&
           str_ends(half->contact.message, "E_ILLEGAL_STATE_CHANGE");
}

typedef struct {
    bool from_windows;
    Contact host_contact;
    HostFacts host;
    LIST(DistroHalf) distros;
    LostProfiles lost;
} Facts;

/* Whether Windows itself is what is judged, as with --os windows. It is then the only half. */
static inline bool facts_are_of_windows(const Facts *facts)
{
    return facts->distros.count == 1 && half_is_windows(facts->distros.items);
}

/* Returns NULL unless Windows has just answered. */
static inline const HostFacts *facts_live_host(const Facts *facts)
{
    return facts->host_contact.freshness == FACTS_LIVE ? &facts->host : NULL;
}

extern const Schema facts_schema;

json_t *facts_to_json(const Facts *facts);
Error facts_from_json(const json_t *object, Facts *facts);

/* The worst of all halves. */
Freshness facts_handshake(const Facts *facts);
