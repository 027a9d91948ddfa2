#include "shared/handshake/cache.h"

#include "shared/os/files.h"
#include "shared/os/working_files.h"

#include <string.h>

enum { CACHE_FORMAT = 1, CACHE_LIMIT = 16 << 20 };

const char *cache_host_path(const char *home)
{
    return path_join(path_join(home, "facts"), "host.json");
}

const char *guid_as_name(const char *guid)
{
    const char *name = str_lower(str_replace(str_replace(str_or(guid, ""), "{", ""), "}", ""));
    return *name && !name[strspn(name, "0123456789abcdef-")] ? name : NULL;
}

static const char *distro_path(const char *home, const char *guid)
{
    const char *name = guid_as_name(guid);
    return name ? path_join(path_join(home, "facts"), str_format("distro-%s.json", name)) : NULL;
}

/* A failure only costs a later run its fallback, so it is not reported. */
static void store(const char *path, const Schema *schema, const void *facts)
{
    Bytes text = bytes_of(json_render(schema_write_stored(schema, CACHE_FORMAT, facts)));
    if (path && os_write_file(path, text, OS_WRITE_OWN).code == OS_NOT_FOUND &&
        !folder_make_all(path_parent(path)).code)
        os_write_file(path, text, OS_WRITE_OWN);
}

void cache_store_host(const char *home, const HostFacts *host)
{
    store(cache_host_path(home), &host_facts_schema, host);
    remove_old_temporaries_near(cache_host_path(home));
}

void cache_store_distros(const char *home, const Facts *facts)
{
    FOR_EACH (const DistroHalf, distro, facts->distros) {
        /* Only a live inventory is ever used, and it can be larger than all the rest. */
        DistroFacts kept = distro->facts;
        kept.inventory = (Inventory){0};
        if (distro->contact.freshness == FACTS_LIVE)
            store(distro_path(home, distro->guid), &distro_facts_schema, &kept);
    }
}

static void fill(const char *path, const Schema *schema, void *facts, const char *const *taken_at,
                 Contact *contact)
{
    Bytes bytes;
    if (contact->freshness != FACTS_ABSENT || !path || file_read(path, CACHE_LIMIT, &bytes).code)
        return;
    if (!schema_parse_stored(schema, CACHE_FORMAT, bytes, facts) && !str_empty(*taken_at))
        contact->freshness = FACTS_CACHED;
    else
        memset(facts, 0, schema->size);
}

void cache_fill(const char *home, Facts *facts)
{
    fill(cache_host_path(home), &host_facts_schema, &facts->host, &facts->host.taken_at,
         &facts->host_contact);
    FOR_EACH (DistroHalf, distro, facts->distros)
        fill(distro_path(home, distro->guid), &distro_facts_schema, &distro->facts,
             &distro->facts.taken_at, &distro->contact);
}
