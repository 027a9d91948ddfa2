#include "tests/fuzz/targets/promises.h"

#include "shared/base/unicode.h"
#include "shared/checks/checks.h"
#include "shared/report/report.h"
#include "tests/fuzz/fuzz.h"

void require_safe_for_terminal(const char *text)
{
    Bytes bytes = bytes_of(text);
    REQUIRE(unicode_is_valid_utf8(bytes));
    for (size_t offset = 0; offset < bytes.size;) {
        unsigned code = unicode_next(bytes, ENCODING_PLAIN, &offset);
        REQUIRE(code == '\n' || (code >= ' ' && (code < 0x7F || code > 0x9F)));
        REQUIRE((code < 0x2028 || code > 0x202E) && (code < 0x2066 || code > 0x2069));
    }
}

void require_sound_reports(const Facts *facts)
{
    Findings findings = checks_run(facts);
    Findings others = checks_run_only(facts, CHECK_TRIAL | CHECK_BUILD);
    FOR_EACH (const Finding, other, others)
        *LIST_ADD(findings) = *other;
    FOR_EACH (const Finding, finding, findings) {
        REQUIRE(finding->summary);
        REQUIRE(!is_problem(finding->status) || finding->advice || finding->advised.count > 0);
    }
    report_print(facts, findings, findings.count % 2 == facts->from_windows);
    const char *printed = machine_printed();
    require_safe_for_terminal(printed);
    /* A missing text must not show, unless the facts themselves spell it out. */
    REQUIRE(!str_contains(printed, "(null)") ||
            str_contains(json_render(facts_to_json(facts)), "(null)"));
    REQUIRE(json_array_size(findings_to_json(findings)) == findings.count);
}
