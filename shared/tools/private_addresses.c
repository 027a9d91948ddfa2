#include "shared/tools/private_addresses.h"

#include "shared/os/ctrl_c.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/profile.h"

#include <limits.h>
#include <string.h>

typedef struct {
    const char *pin, *address;
} PrivateAddress;

static LIST(PrivateAddress) known;

void private_address_add(const char *pin, const char *address)
{
    *LIST_ADD(known) = (PrivateAddress){pin, address};
}

void private_addresses_forget(void)
{
    known.count = 0;
}

static StrList addresses_for(const char *pin)
{
    StrList addresses = {0};
    FOR_EACH (const PrivateAddress, each, known)
        if (str_eq(each->pin, pin))
            strlist_add_once(&addresses, each->address);
    return addresses;
}

static bool takes_address(StrList argv, size_t i)
{
    StrList options = STRLIST("--index-url", "--extra-index-url", "--find-links", "--channel");
    return i + 1 < argv.count && strlist_has(options, argv.items[i]);
}

static const char *pin_at(StrList argv, size_t i)
{
    return takes_address(argv, i) ? str_format("%s %s", argv.items[i], argv.items[i + 1])
                                  : argv.items[i];
}

bool private_address_is_in(StrList argv)
{
    for (size_t i = 0; known.count > 0 && i < argv.count; i++)
        if (addresses_for(pin_at(argv, i)).count > 0)
            return true;
    return false;
}

static void set_for_pip_and_uv(OsCommand *command, const char *name, const char *value)
{
    if (!str_empty(value))
        strlist_extend(&command->environment, STRLIST(str_format("PIP_%s=%s", name, value),
                                                      str_format("UV_%s=%s", name, value)));
}

/* Indexes go into the environment, which other accounts cannot read. Public ones go there too,
 * since with uv an option replaces the variable. */
static OsCommand with_whole_addresses(const OsCommand *shown)
{
    OsCommand command = {.folder = shown->folder};
    strlist_extend(&command.environment, shown->environment);
    const char *index = NULL;
    StrList extra = {0};
    StrList links = {0};
    for (size_t i = 0; i < shown->argv.count; i++) {
        const char *word = shown->argv.items[i];
        StrList addresses = addresses_for(pin_at(shown->argv, i));
        if (!takes_address(shown->argv, i)) {
            if (addresses.count > 0)
                word = str_format("%s%s", str_between(word, pin_address(word)), addresses.items[0]);
            strlist_add(&command.argv, word);
            continue;
        }
        i++;
        if (addresses.count == 0)
            addresses = STRLIST(shown->argv.items[i]);
        FOR_EACH (const char *, address, addresses) {
            if (str_eq(word, "--channel"))
                strlist_extend(&command.argv, STRLIST(word, *address));
            else if (str_eq(word, "--find-links"))
                strlist_add_once(&links, *address);
            else if (str_eq(word, "--index-url") && address == addresses.items)
                index = *address;
            else
                strlist_add_once(&extra, *address);
        }
    }
    set_for_pip_and_uv(&command, "INDEX_URL", index);
    set_for_pip_and_uv(&command, "EXTRA_INDEX_URL", str_join(extra, " "));
    /* These come before the indexes in uv's own settings. */
    if (extra.count > 0)
        strlist_add(&command.environment, str_format("UV_INDEX=%s", str_join(extra, " ")));
    if (links.count > 0)
        strlist_extend(&command.environment,
                       STRLIST(str_format("PIP_FIND_LINKS=%s", str_join(links, " ")),
                               str_format("UV_FIND_LINKS=%s", str_join(links, ","))));
    return command;
}

/* Tools also print a path without its host, so each piece is looked for. */
static const char *masked(const char *text)
{
    enum { SHORTEST_SECRET = 4 };
    FOR_EACH (const PrivateAddress, each, known) {
        text = str_replace(text, each->address, pin_address(each->pin));
        StrList secrets = address_secrets(each->address);
        FOR_EACH (const char *, secret, secrets)
            if (strlen(*secret) >= SHORTEST_SECRET)
                text = str_replace(text, *secret, "****");
    }
    return text;
}

/* Only whole lines, since half a secret would not be found. */
static void show_new_lines(Bytes stream, size_t *shown)
{
    for (size_t end; (end = bytes_find(stream, *shown, "\n")) < stream.size; *shown = end + 1)
        os_write_stream(OS_STDERR, masked(mem_copy(stream.data + *shown, end + 1 - *shown)));
}

Task private_command_run(const OsCommand *command)
{
    OsCommand whole = with_whole_addresses(command);
    Task task = task_start(&whole, LLONG_MAX / 2);
    size_t of_output = 0;
    size_t of_errors = 0;
    for (bool is_over = false; !is_over; os_idle(POLL_INTERVAL_MS)) {
        if (ctrl_c_was_pressed())
            task_abandon(&task);
        is_over = task_poll(&task);
        show_new_lines(task.state.output, &of_output);
        show_new_lines(task.state.errors, &of_errors);
    }
    return task;
}
