#include "tests/unit/facts_edit.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/checks/repair_outcome.h"
#include "shared/report/report.h"

static FixTarget target_of(const Sample *pc, const char *id)
{
    Findings findings = checks_run(&pc->facts);
    FixTarget target = {0};
    FOR_EACH (const Finding, finding, findings)
        if (str_eq(finding->id, id))
            target = (FixTarget){*finding, finding->repairs};
    EXPECT(target.made.count > 0);
    return target;
}

static FixOutcome outcome_on(const FixTarget *target, const Sample *pc)
{
    return fix_outcome(target, checks_run(&pc->facts));
}

TEST(a_file_is_judged_by_its_check_even_before_a_restart)
{
    Sample *pc = healthy_pc();
    sample_wslconfig(pc, "memory=8 gb\nwarp=9\n");
    FixTarget target = target_of(pc, "host.wslconfig");
    sample_wslconfig(pc, "memory=8GB\nwarp=9\n");
    EXPECT_NUMBER(outcome_on(&target, pc), FIX_MISSED);
    sample_wslconfig(pc, "memory=4GB\n");
    EXPECT_NUMBER(outcome_on(&target, pc), FIX_REACHED);
    pc->facts.host_contact.freshness = FACTS_CACHED;
    EXPECT_NUMBER(outcome_on(&target, pc), FIX_UNMEASURED);
}

TEST(what_waits_for_a_restart_is_judged_by_the_file)
{
    Sample *pc = healthy_pc();
    *LIST_ADD(pc->distro->swap.active) =
        (SwapArea){.path = "/swapfile", .is_file = true, .bytes = 4 * GIB};
    FixTarget target = target_of(pc, "swap.persistent");
    EXPECT_NUMBER(outcome_on(&target, pc), FIX_MISSED);
    sample_wslconfig(pc, "memory=8GB\nswap=6GB\n");
    EXPECT_NUMBER(outcome_on(&target, pc), FIX_AWAITS_RESTART);
    target.made = (Actions){0};
    EXPECT_NUMBER(outcome_on(&target, pc), FIX_AWAITS_RESTART);
}

static Findings only(Finding finding)
{
    Findings findings = {0};
    *LIST_ADD(findings) = finding;
    return findings;
}

TEST(a_shell_edit_is_in_vain_only_if_nothing_is_better)
{
    Sample *pc = healthy_pc();
    Action edit = {.kind = ACTION_UNLIST,
                   .unlist = {.variable = "PATH", .origin = {.file = "/a", .line = 1}}};
    Finding bad = {.id = "gpu.shadowing", .half = pc->half, .status = STATUS_FAIL};
    bad.problem_count = 2;
    FixTarget target = {.before = bad};
    offer(&target.before, edit);
    target.made = target.before.repairs;
    EXPECT(fix_shell_edit_is_in_vain(&target, only(target.before)));
    EXPECT(fix_shell_edit_is_in_vain(&target, only(bad)));

    Finding next_line = bad;
    edit.unlist.origin.line = 2;
    offer(&next_line, edit);
    EXPECT(!fix_shell_edit_is_in_vain(&target, only(next_line)));
    bad.problem_count = 1;
    EXPECT(!fix_shell_edit_is_in_vain(&target, only(bad)));
    pc->distro->shell.known = false;
    EXPECT(fix_shell_edit_is_in_vain(&target, only(bad)));
}

TEST(no_finding_shows_a_missing_text_and_none_from_cached_facts_names_a_fix)
{
    Facts healthy = healthy_pc()->facts;
    StrList values = STRLIST("", "", "0", "1", "1", "2", "2", "3", "4", "12.6", "/a/b");
    Chance chance = {6};
    int judged = 0;
    for (int round = 0; round < 400; round++) {
        Facts facts;
        Facts edited = facts_by_chance(healthy, 20 + round % 100, &chance, values);
        /* Chance can pass a limit, such as that on distros. */
        if (facts_from_json(facts_to_json(&edited), &facts))
            continue;
        judged++;
        FOR_EACH (DistroHalf, half, facts.distros)
            half->contact.freshness = round % 3 ? FACTS_LIVE : FACTS_CACHED;
        Findings findings = checks_run(&facts);
        Findings others = checks_run_only(&facts, CHECK_TRIAL | CHECK_BUILD);
        FOR_EACH (const Finding, other, others)
            *LIST_ADD(findings) = *other;
        FOR_EACH (const Finding, finding, findings) {
            const char *json = json_render(findings_to_json(only(*finding)));
            test_context(json);
            EXPECT(!str_contains(json, "(null)"));
            PasteLines to_paste = actions_lines(finding->advised);
            FOR_EACH (const PasteLine, step, to_paste)
                EXPECT(repair_command(finding) || !str_starts(step->text, "wslcuda fix"));
        }
    }
    EXPECT(judged > 100);
}
