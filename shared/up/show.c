/* What `up` prints: the way, each stage's heading, and the end. */
#include "shared/up/up.h"

#include "shared/base/quote.h"
#include "shared/report/report.h"

enum { TITLE_COLUMN = 4 };

static size_t number_of(const Up *up, const Stage *stage)
{
    return (size_t)(stage - up->stages.items) + 1;
}

static void show_starting_point(const Up *up)
{
    StrList summaries = {0};
    FOR_EACH (const Finding, finding, up->sight->findings)
        if (finding->status == STATUS_OK &&
            (str_eq(finding->id, "host.windows") || str_eq(finding->id, "host.driver")))
            strlist_add(&summaries, finding->summary);
    print_notes(summaries);
    if (up->profile && !str_empty(up->profile->inventory.release))
        print_wrapped(0, str_format(TR("%s has a profile, made on %s."), up->profile->distro,
                                    up->profile->inventory.release));
}

void up_show_way(const Up *up)
{
    show_starting_point(up);
    print_styled(STYLE_BOLD, str_format(TR("\nThe way to a working GPU in %s:\n"), up->distro));
    StrList lasting = {0};
    FOR_EACH (const Stage, stage, up->stages) {
        print("%2zu. ", number_of(up, stage));
        print_wrapped(TITLE_COLUMN, stage->title);
        FOR_EACH (const char *, command, stage->commands)
            print_styled(STYLE_CYAN, str_format("      %s\n", *command));
        if (stage->is_lasting)
            strlist_add(&lasting, str_format("%zu", number_of(up, stage)));
    }
    print("\n");
    print_notes(up->notes);
    if (lasting.count > 0)
        print_styled_wrapped(STYLE_YELLOW, 0,
                             str_format(TR("wslcuda undo takes back all but these stages: %s."),
                                        str_join(lasting, ", ")));
}

void up_show_stage(const Up *up, const Stage *stage)
{
    print("\n");
    print_styled_wrapped(
        STYLE_BOLD, 0,
        str_format("[%zu/%zu] %s", number_of(up, stage), up->stages.count, stage->title));
}

static const char *same_command(const Up *up)
{
    StrList words = invocation_words(up->invocation);
    FOR_EACH (const char *, word, words)
        *word = url_without_password(*word);
    return str_format("wslcuda %s",
                      quote_all(words, side_is_windows ? quote_powershell : quote_posix));
}

static StrList how_to_start(const Up *up)
{
    StrList lines = {0};
    if (side_is_windows)
        strlist_add(&lines, str_format("wsl -d %s --cd ~", quote_powershell(up->distro)));
    if (!up->environment)
        return lines;
    const char *root = quote_posix(up->environment);
    if (up->environment_kind == ENV_VENV || up->environment_kind == ENV_UV)
        strlist_add(&lines, str_format("source %s/bin/activate", root));
    else if (up->environment_kind != ENV_SYSTEM)
        strlist_add(&lines, str_format("wslcuda run --env %s -- python", root));
    return lines;
}

static void show_commands(const char *sentence, StrList commands)
{
    print_wrapped(0, sentence);
    FOR_EACH (const char *, command, commands)
        print_styled(STYLE_CYAN, str_format("  %s\n", *command));
}

static void show_what_is_left(const Up *up)
{
    FOR_EACH (const Stage, stage, up->stages)
        if (stage->state == STAGE_FAILED)
            print_styled_wrapped(
                STYLE_RED, 0,
                str_format(TR("Stage %zu failed: %s"), number_of(up, stage), stage->title));
    show_commands(up->awaits_reboot
                      ? TR("Save your work and restart Windows. Then the same command goes on:")
                      : TR("The cause is above. When it is mended, the same command goes on:"),
                  STRLIST(same_command(up)));
}

void up_show_end(const Up *up, ExitCode code)
{
    print("\n");
    print_notes(up->last_words);
    if (code != EXIT_DONE) {
        show_what_is_left(up);
        return;
    }
    print_styled(STYLE_GREEN, str_format(TR("Ready: the GPU works in %s.\n"), up->distro));
    StrList lines = how_to_start(up);
    if (side_is_windows)
        show_commands(TR("To start working:"), lines);
    else
        show_commands(lines.count > 0 ? TR("To start working, in a new terminal:")
                                      : TR("Open a new terminal to use it."),
                      lines);
}

json_t *up_to_json(const Up *up, Error error)
{
    static const char *const states[] = {[STAGE_PLANNED] = "planned",
                                         [STAGE_DONE] = "done",
                                         [STAGE_FAILED] = "failed",
                                         [STAGE_WAITS] = "waiting"};
    json_t *stages = json_array();
    bool has_changed = false;
    bool is_ready = up->stages.count > 0;
    FOR_EACH (const Stage, stage, up->stages) {
        json_array_append_new(
            stages, json_pack("{sssssososb}", "id", stage->id, "state", states[stage->state],
                              "title", json_text(stage->title), "commands",
                              json_texts(stage->commands), "lasting", stage->is_lasting));
        has_changed |=
            !stage->only_measures && (stage->state == STAGE_DONE || stage->state == STAGE_FAILED);
        is_ready &= stage->state == STAGE_DONE;
    }
    json_t *object = json_pack("{sisbsbsb}", "schema", 1, "ready", is_ready, "changed", has_changed,
                               "reboot_needed", up->awaits_reboot);
    json_put(object, "distro", json_text_or_null(up->distro));
    json_put(object, "release", json_text_or_null(up->release));
    json_put(object, "user", json_text_or_null(up->user));
    json_put(object, "profile", json_text_or_null(up->profile_path));
    json_put(object, "stages", stages);
    json_put(object, "start", json_texts(is_ready ? how_to_start(up) : (StrList){0}));
    json_put(object, "notes", json_texts(up->last_words));
    json_put(object, "stopped_by", json_text_or_null(up->stop ? up->stop->id : NULL));
    json_put(object, "error", json_text_or_null(error));
    return object;
}
