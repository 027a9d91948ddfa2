/* The checks and every report, over any facts. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/promises.h"

#include "shared/checks/checks.h"
#include "shared/cli/language.h"
#include "shared/report/redact.h"
#include "shared/report/report.h"
#include "tests/unit/facts_edit.h"

static Facts healthy;

__attribute__((constructor)) static void read_healthy_facts(void)
{
    json_use_arena();
    REQUIRE(!report_read_facts(FIXTURES "/format-1/report.json", &healthy));
}

/* Each line changes one fact of a healthy PC: its path, a space and its value, with | for a
 * newline. A path that starts with a dot is within the first distro's facts. A line "zh" chooses
 * Chinese, and one that starts with * spreads its words over facts by chance. */
static Facts facts_of(Bytes input)
{
    enum { MOST_EDITS = 100 };
    Facts facts = healthy;
    for (int i = 0; i < MOST_EDITS && input.size > 0; i++) {
        const char *line = take_line(&input);
        const char *path =
            str_format("%s%s", *line == '.' ? "distros.0.facts" : "", str_until(line, " "));
        if (str_eq(line, "zh"))
            language_choose(line);
        else if (*line == '*')
            facts = facts_by_chance(facts, 20, &(Chance){bytes_hash(bytes_of(line))},
                                    str_split(line + 1, " "));
        else
            facts_edit(&facts, path, str_replace(str_or(str_behind(line, " "), ""), "|", "\n"));
    }
    return facts;
}

FUZZ_TARGET(facts)
{
    Facts facts = facts_of(input);
    require_sound_reports(&facts);
}

FUZZ_TARGET(pages)
{
    /* The redaction works in place, so it gets a copy. */
    Facts given = facts_of(input);
    Facts facts;
    if (facts_from_json(facts_to_json(&given), &facts))
        return;
    facts_redact(&facts, STRLIST("zoe"), STRLIST("zoes-pc"));
    Findings findings = checks_run(&facts);
    report_markdown(&facts, findings);
    const char *page = report_html(&facts, findings, language_tag());
    REQUIRE(str_is_ascii(page) && !str_contains(page, "<script"));
}

/* As a text among the facts, and as a config file. */
FUZZ_TARGET(redaction)
{
    Redactor redactor = {0};
    const char *text = str_format("%s /home/zoe/ml", input.data);
    redactor_add(&redactor.users, "zoe", "user");
    redactor_learn(&redactor, text);
    REQUIRE(!str_ends(redact_text(&redactor, text), "/home/zoe/ml"));
    for (ConfDialect dialect = CONF_WSLCONFIG; input.size > 0 && dialect <= CONF_WSL_CONF;
         dialect++) {
        Bytes rebuilt = redact_config(&redactor, dialect, input);
        REQUIRE(bytes_find(rebuilt, 0, "/home/zoe") == rebuilt.size);
    }
}
