#include "wsl/shell/sites.h"

#include "shared/os/files.h"
#include "wsl/os/linux.h"

#include <sys/stat.h>

bool is_write_protected(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return !(status.st_mode & 0222);
    failed_look(LOOK_AT_NAME, path);
    return false;
}

static Statement statement_of(Origin origin)
{
    return statement_at(file_text(origin.file), origin.line);
}

/* The innermost line that names the variable. */
static Origin origin_of_text(const Assignment *run)
{
    FOR_EACH (const Origin, frame, run->stack) {
        Statement statement = statement_of(*frame);
        if (str_contains(statement.text, run->name))
            return (Origin){.file = frame->file, .line = statement.line};
    }
    return run->stack.items[0];
}

static void add_run(Sites *sites, const Assignment *run)
{
    Origin origin = origin_of_text(run);
    StrList added = assignment_added(run);
    FOR_EACH (Site, site, *sites) {
        if (site->origin.line != origin.line || !item_is(site->origin.file, origin.file))
            continue;
        site->varies |= added.count > 0 && site->added.count > 0 &&
                        !str_eq(str_join(added, ":"), str_join(assignment_added(&site->run), ":"));
        if (site->added.count == 0)
            site->run = *run;
        strlist_extend(&site->added, added);
        return;
    }
    *LIST_ADD(*sites) = (Site){origin, *run, added, false};
}

static bool adds_any(const Site *site, StrList items)
{
    FOR_EACH (const char *, each, site->added) {
        FOR_EACH (const char *, item, items)
            if (item_is(*each, *item))
                return true;
    }
    return false;
}

Unlisted site_without(const Site *site, Statement statement, StrList items, StrList variables)
{
    if (site->varies || !statement.text)
        return (Unlisted){0};
    return statement_without(statement.text, &site->run, items, variables);
}

Sites sites_of(Assignments runs, const char *name, StrList items, StrList variables)
{
    Sites all = {0};
    FOR_EACH (const Assignment, run, runs)
        if (str_eq(run->name, name) && run->stack.count > 0)
            add_run(&all, run);
    Sites sites = {0};
    FOR_EACH (const Site, site, all)
        if (adds_any(site, items) ||
            site_without(site, statement_of(site->origin), items, variables).text)
            *LIST_ADD(sites) = *site;
    return sites;
}

LineEdit sites_edit(Assignments runs, const char *name, const char *item, StrList variables)
{
    LineEdit worst = LINE_IS_PLAIN;
    Sites sites = sites_of(runs, name, STRLIST(item), variables);
    FOR_EACH (const Site, site, sites) {
        Unlisted edit = site_without(site, statement_of(site->origin), STRLIST(item), variables);
        if (!edit.text || is_write_protected(site->origin.file))
            return LINE_CANNOT_BE_EDITED;
        if (!edit.is_plain || os_needs_root(site->origin.file))
            worst = LINE_MUST_BE_NAMED;
    }
    return worst;
}
