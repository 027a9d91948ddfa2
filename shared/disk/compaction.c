#include "shared/disk/compaction.h"

#include "shared/base/size.h"
#include "shared/os/files.h"
#include "shared/side.h"

enum { RECORD_FORMAT = 1 };

static const char *record_path(const char *home)
{
    return path_join(home, "compaction.json");
}

const char *compaction_lock(const char *home)
{
    return path_join(home, "compaction.lock");
}

bool compaction_is_running(void)
{
    return side_home() && os_file_in_use(compaction_lock(side_home()));
}

Error compaction_store(const char *home, const Compaction *compaction)
{
    const char *text =
        json_render(schema_write_stored(&compaction_schema, RECORD_FORMAT, compaction));
    return cannot_write(record_path(home),
                        os_write_file(record_path(home), bytes_of(text), OS_WRITE_DURABLE));
}

Compaction compaction_load(const char *home)
{
    Bytes bytes;
    Compaction compaction;
    if (file_read(record_path(home), FILE_LIMIT, &bytes).code ||
        schema_parse_stored(&compaction_schema, RECORD_FORMAT, bytes, &compaction))
        return (Compaction){0};
    return compaction;
}

long long compaction_gain(const Compaction *compaction)
{
    if (compaction->after_bytes <= 0)
        return 0;
    return size_max(compaction->before_bytes - compaction->after_bytes, 0);
}

static const char *outcome_text(const Compaction *compaction)
{
    if (!str_empty(compaction->error))
        return str_format(TR("The disk of %s was not compacted. %s"), compaction->distro,
                          compaction->error);
    if (compaction_gain(compaction) == 0)
        return str_format(TR("Nothing came back: the disk of %s still takes %s. Only blocks that "
                             "are wholly free can return."),
                          compaction->distro, size_text(compaction->after_bytes));
    return str_format(TR("%s came back: the disk of %s went from %s to %s."),
                      size_text(compaction_gain(compaction)), compaction->distro,
                      size_text(compaction->before_bytes), size_text(compaction->after_bytes));
}

const char *compaction_text(const Compaction *compaction)
{
    if (!compaction->is_over)
        return str_format(TR("The compaction of %s was cut off. Run it again in PowerShell: "
                             "wslcuda disk compact --distro %s --restart"),
                          compaction->distro, compaction->distro);
    const char *outcome = outcome_text(compaction);
    if (!str_empty(compaction->start_error))
        return str_format(TR("%s But %s does not start now. %s Do not reinstall or unregister it, "
                             "which would delete its disk. See wslcuda status."),
                          outcome, compaction->distro, compaction->start_error);
    if (!str_empty(compaction->not_started))
        return str_format(TR("%s Whether %s starts is untried. %s"), outcome, compaction->distro,
                          compaction->not_started);
    if (!str_empty(compaction->error))
        return outcome;
    return str_format(TR("%s %s has started again."), outcome, compaction->distro);
}

ExitCode compaction_exit_code(const Compaction *compaction)
{
    if (!compaction->is_over || !str_empty(compaction->error))
        return EXIT_INCOMPLETE;
    bool has_started = str_empty(compaction->start_error) && str_empty(compaction->not_started);
    return has_started ? EXIT_DONE : EXIT_CHECK_FAILED;
}

json_t *compaction_to_json(const Compaction *compaction)
{
    json_t *object = json_object();
    json_put(object, "distro", json_text(compaction->distro));
    json_put(object, "began_at", json_text(compaction->began_at));
    json_put(object, "succeeded", json_boolean(compaction_exit_code(compaction) == EXIT_DONE));
    json_put(object, "before_bytes", json_integer(compaction->before_bytes));
    json_put(object, "gained_bytes", json_integer(compaction_gain(compaction)));
    json_put(object, "message", json_text(compaction_text(compaction)));
    return object;
}

Error work_of_wsl(const char *listing)
{
    /* wsl.exe does not translate these. */
    StrList busy = STRLIST("Exporting", "Converting", "Compacting", "Installing", "Uninstalling");
    StrList lines = str_lines(listing);
    FOR_EACH (const char *, line, lines) {
        StrList words = str_split(*line, "* \t");
        if (words.count > 2 && strlist_has(busy, words.items[1]))
            return str_format(TR("WSL lists %s as \"%s\", and a stop would end that half-way. Run "
                                 "this again when it has finished."),
                              words.items[0], words.items[1]);
    }
    return NULL;
}
