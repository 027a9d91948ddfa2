/* Gets back the addresses that a profile knows only by their host. */
#include "wsl/recovery/parts.h"

#include "shared/os/console.h"
#include "shared/recovery/addresses.h"
#include "wsl/os/private_addresses.h"
#include "wsl/os/variables.h"
#include "wsl/recovery/recovery.h"

#include <termios.h>
#include <unistd.h>

#define VARIABLE "WSLCUDA_ADDRESSES"

/* Started from Windows, this process has not read the user's shell files. */
static StrList listed_in(const Restoring *job, const char *name)
{
    StrList variables = job->facts->distros.items[0].facts.shell.variables;
    return addresses_in(str_or(os_variable(name), variable_in(variables, name)));
}

static StrList indexes_of_pip(const Restoring *job)
{
    StrList addresses = listed_in(job, "PIP_INDEX_URL");
    strlist_extend(&addresses, listed_in(job, "PIP_EXTRA_INDEX_URL"));
    StrList files = pip_config_files_of_user();
    strlist_add(&files, "/etc/pip.conf");
    FOR_EACH (const char *, file, files) {
        StrList pins = pip_config_indexes(*file);
        FOR_EACH (const char *, pin, pins)
            strlist_add(&addresses, pin_address(*pin));
    }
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
                                                           : on_host(indexes_of_pip(job), host);
}

static const char *read_unseen(void)
{
    struct termios before;
    if (tcgetattr(STDIN_FILENO, &before) != 0)
        return NULL;
    struct termios quiet = before;
    quiet.c_lflag = (before.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    os_write_stream(OS_STDERR, TR("Its whole address (not shown; an empty line leaves it out): "));
    const char *line = os_read_line();
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    return line;
}

/* Each is asked for once, however many environments need it. */
static StrList asked(Restoring *job, const char *pin)
{
    const char *start = str_format("%s\n", pin);
    FOR_EACH (const char *, answer, job->typed_addresses)
        if (str_starts(*answer, start))
            return addresses_in(str_after(*answer, start));
    if (!job->may_ask || !console_can_ask())
        return (StrList){0};
    print_error(TR("The profile keeps only the host of this, since the rest may be secret: %s"),
                pin);
    const char *line = str_or(read_unseen(), "");
    if (!str_contains(line, "://"))
        line = "";
    strlist_add(&job->typed_addresses, str_format("%s%s", start, line));
    return addresses_in(line);
}

/* A repository is fetched at the commit on record. */
static const char *at_commit_of(const char *withheld, const char *address)
{
    const char *commit = address_commit(withheld);
    if (!*commit || *address_commit(address))
        return address;
    return str_format("%s%s%s", str_starts(address, "git+") ? "" : "git+", address, commit);
}

Error find_whole_address(Restoring *job, const char *pin)
{
    const char *withheld = pin_address(pin);
    StrList addresses = configured(job, pin);
    if (addresses.count == 0)
        addresses = asked(job, pin);
    FOR_EACH (const char *, address, addresses)
        private_address_add(pin, at_commit_of(withheld, *address));
    if (addresses.count > 0)
        return NULL;
    const char *name = *pin == '-' ? "" : str_format("%s=", str_until(pin, " "));
    return str_format(
        TR("It installs from %s, and the rest of that address is not on record, since "
           "it may be secret. Run this on a terminal to be asked, or set %s=%sURL in "
           "the distro."),
        address_host(withheld), VARIABLE, name);
}
