#include "shared/report/explanation.h"

#include "shared/base/unicode.h"
#include "shared/os/console.h"
#include "shared/report/report.h"

enum { MOST_IN_FULL = 3, INDENT = 2 };

static void print_indented(const char *text)
{
    print("%*s", INDENT, "");
    print_wrapped(INDENT, unicode_visible(text));
}

static void print_heading(const char *text)
{
    print_styled(STYLE_BOLD, str_format("%s\n", text));
}

static void print_line(const LogSummary *log, const Sighting *sighting)
{
    if (log->line_count <= 1)
        print_indented(sighting->line);
    else if (sighting->count == 1)
        print_indented(str_format(TR("Line %lld: %s"), sighting->line_number, sighting->line));
    else
        print_indented(str_format(TR("Line %lld, the last of %lld such: %s"), sighting->line_number,
                                  sighting->count, sighting->line));
}

static void print_diagnosis(const LogSummary *log, const Diagnosis *diagnosis, const char *heading)
{
    print_heading(heading);
    print_line(log, &diagnosis->sighting);
    print_heading(TR("What it means"));
    print_indented(diagnosis->cause);
    if (diagnosis->found.count > 0)
        print_heading(TR("The cause on this machine"));
    FOR_EACH (const Finding, finding, diagnosis->found) {
        print_indented(str_format("%s (%s)", finding->summary, finding->id));
        FOR_EACH (const char *, detail, finding->details)
            print_indented(*detail);
        report_print_fix(INDENT, finding);
    }
    if (diagnosis->found.count > 0)
        return;
    if (diagnosis->sound.count > 0) {
        print_heading(TR("This machine shows no cause of it now"));
        FOR_EACH (const Finding, finding, diagnosis->sound)
            print_indented(finding->summary);
    }
    print_heading(TR("What usually helps"));
    report_print_fix(INDENT, &diagnosis->remedy);
}

static void print_noise(const LogSummary *log, bool is_all)
{
    long long count = 0;
    StrList meanings = {0};
    FOR_EACH (const Sighting, sighting, log->noise) {
        count += sighting->count;
        strlist_add_once(&meanings, TR(sighting->noise->meaning));
    }
    if (count > 0 && !is_all)
        print_styled(STYLE_DIM, str_format(TR("Harmless lines passed over: %lld\n\n"), count));
    if (count == 0 || !is_all)
        return;
    print_heading(TR("These messages are harmless, and need no repair"));
    FOR_EACH (const char *, meaning, meanings)
        print_indented(*meaning);
}

/* An unknown error before a known one has been survived, or has led to it. */
static bool ends_in_unknown(const LogSummary *log)
{
    FOR_EACH (const Sighting, sighting, log->errors)
        if (!str_eq(sighting->error->weight, "warning") &&
            sighting->line_number >= log->unknown.line_number)
            return false;
    return log->unknown.count > 0;
}

/* The most telling comes last, so that it is what is left on the screen. */
void explanation_print(const LogSummary *log, Diagnoses diagnoses)
{
    bool is_harmless = diagnoses.count == 0 && log->noise.count > 0 && log->unknown.count == 0;
    print_noise(log, is_harmless);
    if (is_harmless)
        return;
    if (diagnoses.count == 0 || ends_in_unknown(log)) {
        print_heading(log->unknown.count > 0 ? TR("wslcuda does not know this error")
                                             : TR("wslcuda knows no error in this"));
        Sighting unknown = log->unknown;
        unknown.count = 1;
        if (log->unknown.count > 0)
            print_line(log, &unknown);
    }
    if (diagnoses.count == 0) {
        print_indented(TR("It knows those of WSL, the driver, CUDA and GPU packages. Give it the "
                          "whole output, or run wslcuda to check the set-up."));
        return;
    }
    if (ends_in_unknown(log))
        print("\n");
    for (size_t i = diagnoses.count; i-- > 0;) {
        const Diagnosis *diagnosis = &diagnoses.items[i];
        if (i >= MOST_IN_FULL) {
            print_heading(TR("Also in it"));
            print_line(log, &diagnosis->sighting);
            print_indented(diagnosis->cause);
        } else {
            print_diagnosis(log, diagnosis, i > 0 ? TR("Also in it") : TR("The error"));
        }
        if (i > 0)
            print("\n");
    }
}

static json_t *sighting_to_json(const Sighting *sighting)
{
    return json_pack("{sosIsI}", "line", json_text(sighting->line), "line_number",
                     (json_int_t)sighting->line_number, "count", (json_int_t)sighting->count);
}

static json_t *diagnosis_to_json(const Diagnosis *diagnosis)
{
    bool is_found = diagnosis->found.count > 0;
    Finding remedy = is_found ? diagnosis->found.items[0] : diagnosis->remedy;
    json_t *as_check = json_array_get(findings_to_json((Findings){&remedy, 1}), 0);
    json_t *object = sighting_to_json(&diagnosis->sighting);
    json_put(object, "kind", json_text(diagnosis->sighting.error->kind));
    json_put(object, "meaning", json_text(diagnosis->cause));
    json_put(object, "found_here", json_boolean(is_found));
    json_put(object, "checks", findings_to_json(is_found ? diagnosis->found : diagnosis->sound));
    json_object_set(object, "fix", json_object_get(as_check, "fix"));
    json_object_set(object, "commands", json_object_get(as_check, "commands"));
    return object;
}

json_t *explanation_to_json(const LogSummary *log, Diagnoses diagnoses)
{
    json_t *errors = json_array();
    FOR_EACH (const Diagnosis, diagnosis, diagnoses)
        json_array_append_new(errors, diagnosis_to_json(diagnosis));
    json_t *harmless = json_array();
    FOR_EACH (const Sighting, sighting, log->noise) {
        json_t *object = sighting_to_json(sighting);
        json_put(object, "meaning", json_text(TR(sighting->noise->meaning)));
        json_array_append_new(harmless, object);
    }
    return json_pack("{sososo}", "errors", errors, "harmless", harmless, "unknown",
                     ends_in_unknown(log) ? sighting_to_json(&log->unknown) : json_null());
}
