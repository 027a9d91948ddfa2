/* What holds for the actions of any finding. */
#include "tests/unit/test.h"
#include "tests/unit/troubles.h"

#include "shared/cli/cli.h"
#include "shared/steps/step.h"

enum { ROUNDS = 600, ACTION_KINDS = 27 };

typedef void ActionTest(const Facts *facts, const Finding *finding, const Action *action);

/* Returns how many kinds of action were met. */
static size_t for_actions(ActionTest *test_advised, ActionTest *test_repair)
{
    StrList kinds = {0};
    Chance chance = {21};
    for (int round = 0; round < ROUNDS; round++) {
        Facts facts = troubled_pc(&chance, round % 3 ? 0 : round % 40);
        Findings findings = all_findings(&facts);
        FOR_EACH (const Finding, finding, findings) {
            test_context(finding->summary);
            FOR_EACH (const Action, action, finding->advised) {
                strlist_add_once(&kinds, str_format("%d", (int)action->kind));
                test_advised(&facts, finding, action);
            }
            FOR_EACH (const Action, action, finding->repairs) {
                strlist_add_once(&kinds, str_format("%d", (int)action->kind));
                test_repair(&facts, finding, action);
            }
        }
    }
    return kinds.count;
}

static void expect_accepted_by_wslcuda(const char *line)
{
    StrList words = str_split(str_after(line, "wslcuda "), " ");
    Invocation invocation;
    /* Quotes are a shell's to take off. */
    if (!str_contains(line, "'"))
        EXPECT_TEXT(cli_parse(words, &invocation), NULL);
}

/* The value that the command names is the one that WSL reads after the repair. */
static void expect_same_setting(const Action *action, const char *line)
{
    Step step = {.kind = STEP_WSLCONFIG, .path = ".wslconfig", .after = {true, bytes_of("")}};
    EXPECT_TEXT(step_put_text(&step, action->setting.key, action->setting.value), NULL);
    Conf conf = step_parse(step.kind, step.after.content);
    const ConfEntry *entry = conf_setting(&conf, action->setting.key);
    const char *key = conf_key_short(action->setting.key);
    EXPECT_PART(line,
                entry ? str_format("%s=%s", key, entry->value.text) : str_format("unset %s", key));
}

static void expect_sound_lines(const Facts *facts, const Finding *finding, const Action *action)
{
    (void)finding;
    ActionTraits traits = action_traits(action);
    PasteLines lines = action_lines(action);
    FOR_EACH (const PasteLine, line, lines) {
        test_context(line->text);
        bool runs_wsl = str_starts(line->text, "wsl ");
        EXPECT(!str_empty(line->text) && !str_contains(line->text, "(null)"));
        EXPECT(line->runs_wslcuda == str_starts(line->text, "wslcuda "));
        EXPECT(traits.performer != BY_WINDOWS || line->place != IN_DISTRO);
        EXPECT(traits.performer != BY_DISTRO || line->place == IN_DISTRO);
        EXPECT(traits.performer == BY_USER || runs_wsl == (traits.runs_wsl || traits.stops_wsl));
        EXPECT(!runs_wsl || str_empty(facts->host.machine.swap.distro) ||
               facts->host_contact.freshness == FACTS_ABSENT);
        if (line->runs_wslcuda)
            expect_accepted_by_wslcuda(line->text);
        if (action->kind == ACTION_SET_WSLCONFIG)
            expect_same_setting(action, line->text);
    }
}

static void expect_sound_advice(const Facts *facts, const Finding *finding, const Action *action)
{
    expect_sound_lines(facts, finding, action);
    EXPECT(action_lines(action).count > 0);
    if (action->kind == ACTION_RUN_FIX && str_eq(action->fix.check, finding->id))
        EXPECT_TEXT(action_lines(action).items[0].text, repair_command(finding));
}

static void expect_sound_repair(const Facts *facts, const Finding *finding, const Action *action)
{
    expect_sound_lines(facts, finding, action);
    ActionTraits traits = action_traits(action);
    EXPECT(traits.performer != BY_USER);
    EXPECT(traits.performer == BY_WINDOWS || finding->half);
    EXPECT(traits.must_be_named || !traits.runs_wsl);
    EXPECT(actions_have(finding->repairs, action));
    if (traits.stops_wsl && !finding->cached_at)
        EXPECT_PART(repair_command(finding), " --restart");
}

TEST(both_faces_of_every_action_agree)
{
    EXPECT_NUMBER(for_actions(expect_sound_advice, expect_sound_repair), ACTION_KINDS);
}

static const char *pasted(const Finding *finding)
{
    StrList texts = {0};
    PasteLines lines = actions_lines(finding->advised);
    FOR_EACH (const PasteLine, line, lines)
        strlist_add(&texts, line->text);
    return str_join(texts, "; ");
}

TEST(one_call_gives_the_command_and_the_repair)
{
    Finding finding = {.id = "swap.active"};
    warn(&finding, "small");
    propose(&finding, action_set_wslconfig("wsl2.memory", "8GB"));
    propose(&finding, action_set_wslconfig("wsl2.swap", "2GB"));
    propose(&finding, action_set_wslconfig("wsl2.swapFile", "D:\\a b"));
    EXPECT_TEXT(pasted(&finding),
                "wslcuda config set memory=8GB swap=2GB; wslcuda config set 'swapFile=D:\\a b'");

    /* A worse problem takes the advice, while every problem keeps its repair. */
    fail(&finding, "worse");
    propose(&finding, action_set_for_user("PATH", "/opt/bin"));
    propose(&finding, (Action){.kind = ACTION_RUN_COMMAND, .command = {IN_DISTRO, "exec bash"}});
    EXPECT_TEXT(pasted(&finding), "wslcuda fix swap.active; exec bash");
    EXPECT_NUMBER(finding.repairs.count, 4);
}
