/* What only the user can give: consent, and the addresses that a profile knows by their host. */
#include "wsl/recovery/parts.h"

#include "shared/indexes/indexes.h"
#include "shared/os/os.h"
#include "shared/os/variables.h"
#include "shared/recovery/addresses.h"

#define VARIABLE "WSLCUDA_ADDRESSES"

/* Started from Windows, this process has not read the user's shell files. */
static StrList listed_in(const Restoring *job, const char *name)
{
    StrList variables = job->facts->distros.items[0].facts.shell.variables;
    return addresses_in(str_or(os_variable(name), variable_in(variables, name)));
}

StrList own_indexes(const Restoring *job)
{
    StrList lines = {0};
    StrList variables[] = {os_variables(), job->facts->distros.items[0].facts.shell.variables};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        UserIndexes indexes = user_indexes(variables[i]);
        strlist_extend(&lines, indexes.pip.of_variables);
        strlist_extend(&lines, indexes.pip.of_files);
        strlist_extend(&lines, indexes.uv.of_variables);
        strlist_extend(&lines, indexes.uv.of_files);
    }
    StrList addresses = {0};
    FOR_EACH (const char *, line, lines)
        if (pin_address(*line))
            strlist_add_once(&addresses, pin_address(*line));
    return addresses;
}

static StrList on_host(StrList addresses, const char *host)
{
    StrList found = {0};
    FOR_EACH (const char *, address, addresses)
        if (str_eq_nocase(address_host(*address), host) && str_contains(*address, "://") &&
            !str_contains(str_until(*address, ":"), "="))
            strlist_add(&found, *address);
    return found;
}

/* A host can have many packages, so one is named: NAME=URL. */
static StrList configured(const Restoring *job, const char *pin)
{
    StrList given = listed_in(job, VARIABLE);
    const char *host = address_host(pin_address(pin));
    if (*pin != '-') {
        const char *start = str_format("%s=", str_until(pin, " "));
        FOR_EACH (const char *, each, given)
            if (str_starts(*each, start))
                return STRLIST(str_after(*each, start));
        return (StrList){0};
    }
    StrList found = on_host(given, host);
    return found.count > 0 || str_starts(pin, "--channel") ? found
                                                           : on_host(own_indexes(job), host);
}

/* Each is asked once, however many parts need it. */
static const char *answer_to(Restoring *job, Question wanted, bool is_needed)
{
    FOR_EACH (const Question, question, job->questions)
        if (str_eq(question->subject, wanted.subject))
            return question->answer;
    if (is_needed)
        *LIST_ADD(job->questions) = wanted;
    return NULL;
}

static bool is_allowed(Restoring *job, const char *key, const char *what, bool is_needed)
{
    return strlist_has_nocase(job->allowed, key) ||
           answer_to(job, (Question){.subject = what}, is_needed);
}

bool has_consent(Restoring *job, const char *key, const char *what)
{
    return is_allowed(job, key, what, true);
}

/* A repository is fetched at the commit on record. */
static const char *at_commit_of(const char *withheld, const char *address)
{
    const char *commit = address_commit(withheld);
    if (!*commit || *address_commit(address))
        return address;
    return str_format("%s%s%s", str_starts(address, "git+") ? "" : "git+", address, commit);
}

static Error find_whole_address(Restoring *job, const char *pin, bool is_needed, StrList *addresses)
{
    const char *withheld = pin_address(pin);
    StrList given = configured(job, pin);
    Question question = {.subject = pin, .is_for_address = true};
    if (given.count == 0)
        given = addresses_in(str_or(answer_to(job, question, is_needed), ""));
    FOR_EACH (const char *, address, given)
        strlist_add_once(addresses, at_commit_of(withheld, *address));
    if (given.count > 0)
        return NULL;
    const char *name = *pin == '-' ? "" : str_format("%s=", str_until(pin, " "));
    return str_format(
        TR("It installs from %s, and the rest of that address is not on record, since "
           "it may be secret. Run this on a terminal to be asked, or set %s=%sURL in "
           "the distro."),
        address_host(withheld), VARIABLE, name);
}

static bool is_well_known(const char *address)
{
    return str_starts(address, TORCH_INDEX) || str_starts(address, "https://pypi.org/") ||
           strlist_has(STRLIST("conda-forge", "defaults", "pytorch", "nvidia"), address);
}

/* An address that the user gives needs no consent. One that the profile holds whole may be secret
 * all the same. */
Error admit_address(Restoring *job, const char *pin, bool is_needed, StrList *addresses)
{
    const char *address = pin_address(pin);
    const char *shown = address_to_share(address);
    *addresses = (StrList){0};
    if (address_is_withheld(address))
        return find_whole_address(job, pin_to_share(pin), is_needed, addresses);
    *addresses = STRLIST(address);
    const char *what = str_format(TR("The profile installs packages from %s."), shown);
    if (is_well_known(address) || strlist_has(own_indexes(job), address) ||
        is_allowed(job, "index", what, is_needed))
        return NULL;
    return str_format(
        TR("It installs from %s, which needs a consent of its own: add --allow index."), shown);
}
