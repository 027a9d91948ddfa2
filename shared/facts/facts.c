#include "shared/facts/facts.h"

enum { FACTS_FORMAT = 1 };

const char *const freshness_names[] = {
    [FACTS_ABSENT] = "absent", [FACTS_CACHED] = "cached", [FACTS_LIVE] = "live", NULL};

static const char *const obstacle_names[] = {[OBSTACLE_NONE] = "none",
                                             [OBSTACLE_NOT_ASKED] = "not_asked",
                                             [OBSTACLE_NO_WINDOWS] = "no_windows",
                                             [OBSTACLE_NO_PROGRAM] = "no_program",
                                             [OBSTACLE_NO_INTEROP] = "no_interop",
                                             [OBSTACLE_INTEROP_DISABLED] = "interop_disabled",
                                             [OBSTACLE_NO_DRIVE] = "no_drive",
                                             [OBSTACLE_NO_HOME] = "no_home",
                                             [OBSTACLE_SWAP_HAZARD] = "swap_hazard",
                                             [OBSTACLE_DISTRO_BUSY] = "distro_busy",
                                             [OBSTACLE_DISK_MISSING] = "disk_missing",
                                             [OBSTACLE_DISK_FULL] = "disk_full",
                                             [OBSTACLE_WSL_ERROR] = "wsl_error",
                                             [OBSTACLE_START_TIMEOUT] = "start_timeout",
                                             [OBSTACLE_NO_REPLY] = "no_reply",
                                             NULL};

/* clang-format off */
static const Schema contact_schema = SCHEMA(Contact,
    ENUM_FIELD(Contact, freshness, freshness_names),
    ENUM_FIELD(Contact, obstacle, obstacle_names),
    TEXT_FIELD(Contact, message));

static const Schema distro_half_schema = SCHEMA(DistroHalf,
    TEXT_FIELD(DistroHalf, name),
    TEXT_FIELD(DistroHalf, guid),
    RECORD_FIELD(DistroHalf, contact, contact_schema),
    RECORD_FIELD(DistroHalf, facts, distro_facts_schema),
    RECORD_FIELD(DistroHalf, recovery, recovery_schema));

const Schema facts_schema = SCHEMA(Facts,
    BOOL_FIELD(Facts, from_windows),
    RECORD_FIELD(Facts, host_contact, contact_schema),
    RECORD_FIELD(Facts, host, host_facts_schema),
    RECORDS_FIELD(Facts, distros, distro_half_schema),
    RECORDS_FIELD(Facts, lost, lost_profile_schema));
/* clang-format on */

json_t *facts_to_json(const Facts *facts)
{
    return schema_write_stored(&facts_schema, FACTS_FORMAT, facts);
}

Error facts_from_json(const json_t *object, Facts *facts)
{
    Error error = schema_read_stored(&facts_schema, FACTS_FORMAT, object, facts);
    if (error)
        return error;
    bool has_facts = facts->host_contact.freshness != FACTS_ABSENT;
    bool disowns_facts = !has_facts && !str_empty(facts->host.taken_at);
    FOR_EACH (const DistroHalf, distro, facts->distros) {
        has_facts |= distro->contact.freshness != FACTS_ABSENT;
        disowns_facts |=
            distro->contact.freshness == FACTS_ABSENT && !str_empty(distro->facts.taken_at);
    }
    if (disowns_facts)
        return TR("It holds facts whose \"freshness\" is neither \"live\" nor \"cached\".");
    return has_facts ? NULL : TR("It holds the facts of neither side.");
}

Freshness facts_handshake(const Facts *facts)
{
    Freshness worst = facts->distros.count > 0 ? facts->host_contact.freshness : FACTS_ABSENT;
    FOR_EACH (const DistroHalf, distro, facts->distros)
        if (worst == FACTS_LIVE || distro->contact.freshness == FACTS_ABSENT)
            worst = distro->contact.freshness;
    return worst;
}
