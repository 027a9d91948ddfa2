#include "shared/report/report.h"

#include "shared/os/files.h"
#include "shared/report/summary.h"

enum { REPORT_SCHEMA = 1, REPORT_LIMIT = 32 << 20 };

static const char *fix_text(const Finding *finding)
{
    StrList lines = {0};
    if (finding->advice)
        strlist_add(&lines, finding->advice);
    PasteLines to_paste = actions_lines(finding->advised);
    FOR_EACH (const PasteLine, step, to_paste)
        strlist_add(&lines, str_format("%s: %s", place_text(finding, step->place), step->text));
    return str_join(lines, "\n");
}

static json_t *distro_of(const Finding *finding)
{
    return json_text_or_null(finding->half ? finding->half->name : NULL);
}

static json_t *finding_to_json(const Finding *finding)
{
    static const char *const places[] = {
        [ON_WINDOWS] = "windows", [IN_DISTRO] = "linux", [ON_EITHER_SIDE] = "either"};
    json_t *commands = json_array();
    PasteLines to_paste = actions_lines(finding->advised);
    FOR_EACH (const PasteLine, step, to_paste)
        json_array_append_new(commands, json_pack("{ssso}", "side", places[step->place], "command",
                                                  json_text(step->text)));
    json_t *object = json_pack("{ssss}", "id", finding->id, "status", status_name(finding->status));
    json_put(object, "distro", distro_of(finding));
    json_put(object, "summary", json_text(finding->summary));
    json_put(object, "detail", json_text(str_join(finding->details, "\n")));
    json_put(object, "fix", json_text(fix_text(finding)));
    json_put(object, "commands", commands);
    json_put(object, "repair", json_text_or_null(repair_command(finding)));
    json_put(object, "cached_at", json_text_or_null(finding->cached_at));
    return object;
}

json_t *findings_to_json(Findings findings)
{
    json_t *checks = json_array();
    FOR_EACH (const Finding, finding, findings)
        json_array_append_new(checks, finding_to_json(finding));
    return checks;
}

static json_t *next_to_json(const Finding *next)
{
    return next ? json_pack("{ssso}", "id", next->id, "distro", distro_of(next)) : json_null();
}

json_t *report_to_json(const Facts *facts, Findings findings)
{
    return json_pack("{sisssssosssoso}", "schema", REPORT_SCHEMA, "version", WSLCUDA_VERSION,
                     "verdict", status_name(findings_verdict(findings)), "next",
                     next_to_json(report_next_step(facts, findings)), "handshake",
                     freshness_names[facts_handshake(facts)], "checks", findings_to_json(findings),
                     "facts", facts_to_json(facts));
}

Error report_read_facts(const char *path, Facts *facts)
{
    Bytes bytes;
    OsResult result = file_read(path, REPORT_LIMIT, &bytes);
    if (result.code)
        return cannot_read(path, result);
    json_t *report = NULL;
    Error error = json_parse_object(bytes, &report);
    const json_t *stored = error ? NULL : json_object_get(report, "facts");
    if (!error)
        error = json_is_object(stored) ? facts_from_json(stored, facts)
                                       : TR("It has no member \"facts\".");
    return error ? str_format(TR("%s is not a usable output of wslcuda status --json. %s"), path,
                              error)
                 : NULL;
}
