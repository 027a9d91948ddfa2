/* GitHub's Markdown. Whatever was measured stays text: it makes no link, mention or tag. */
#include "shared/report/report.h"

#include "shared/base/unicode.h"
#include "shared/report/summary.h"

#include <string.h>

static const char *escaped(const char *text)
{
    Buffer result = {0};
    for (text = unicode_visible(str_or(text, "")); *text; text++) {
        /* GitHub makes a mention or a reference even after a backslash, but not across a word
         * joiner. */
        if (*text == '@' || *text == '#')
            buffer_add_text(&result, str_format("\\%c&#8288;", *text));
        else
            buffer_add_text(&result,
                            str_format("%s%c", strchr("\\`*_[]<>|~&$!", *text) ? "\\" : "", *text));
    }
    return buffer_text(&result);
}

static void add_line(Buffer *page, const char *format, ...) PRINTF_LIKE(2);

static void add_line(Buffer *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_add_text(page, str_vformat(format, arguments));
    va_end(arguments);
    buffer_add_char(page, '\n');
}

/* An indented block has no closing mark that its text could hold. */
static void add_block(Buffer *page, const char *text)
{
    StrList lines = str_lines(text);
    add_line(page, "%s", "");
    FOR_EACH (const char *, line, lines)
        add_line(page, "    %s", unicode_visible(*line));
    add_line(page, "%s", "");
}

static const char *status_cell(Status status)
{
    return str_format(is_problem(status) ? "**%s**" : "%s", status_name(status));
}

static void add_overview(Buffer *page, const Facts *facts, Findings findings,
                         const DistroHalf *half)
{
    Parts chain = report_chain(facts, findings, half);
    Gauges gauges = report_gauges(facts, findings, half);
    if (half)
        add_line(page, "### %s\n\n%s\n", escaped(finding_group(&(Finding){.half = half})),
                 escaped(half_caption(half)));
    add_line(page, "| %s | %s | %s |\n|---|---|---|", TR("Part"), TR("Status"), TR("Measured"));
    FOR_EACH (const Part, link, chain)
        add_line(page, "| %s | %s | %s |", link->title, status_cell(link->status),
                 escaped(link->value));
    /* The last link names only a few, and does not tell them apart. */
    Parts packages = package_parts(findings, half);
    for (size_t i = 0; i < packages.count && packages.count > 1; i++)
        add_line(page, "| | %s | %s |", status_cell(packages.items[i].status),
                 escaped(packages.items[i].title));
    FOR_EACH (const Gauge, gauge, gauges)
        add_line(page, "| %s | %s | %s |", gauge->title, status_cell(gauge->status),
                 str_format(TR("configured %s, running %s"),
                            gauge_text(gauge->configured, gauge->is_default),
                            gauge_text(gauge->running, false)));
    add_line(page, "%s", "");
}

static void add_problem(Buffer *page, const Finding *finding)
{
    add_line(page, "%s `%s` (%s): %s\n", status_cell(finding->status), finding->id,
             escaped(finding_group(finding)), escaped(finding->summary));
    FOR_EACH (const char *, detail, finding->details)
        add_line(page, "> %s\n", escaped(*detail));
    if (finding->advice)
        add_line(page, "%s\n", escaped(finding->advice));
    PasteLines to_paste = actions_lines(finding->advised);
    FOR_EACH (const PasteLine, step, to_paste) {
        if (step == to_paste.items || step[-1].place != step->place)
            add_line(page, TR("%s:"), escaped(place_text(finding, step->place)));
        add_block(page, step->text);
    }
}

static void add_file(Buffer *page, const char *title, const FileFacts *file)
{
    if (file->content.size == 0)
        return;
    add_line(page, "\n%s", title);
    add_block(page, unicode_decode_file(file->content));
}

const char *report_markdown(const Facts *facts, Findings findings)
{
    Buffer page = {0};
    Headline headline = report_headline(facts, findings);
    FindingList problems = problems_by_rank(facts, findings);
    add_line(&page, "## %s\n\nwslcuda " WSLCUDA_VERSION "\n", escaped(headline.text));
    if (facts->distros.count == 0)
        add_overview(&page, facts, findings, NULL);
    FOR_EACH (const DistroHalf, half, facts->distros)
        add_overview(&page, facts, findings, half);
    for (size_t i = 0; i < problems.count; i++) {
        if (i < 2)
            add_line(&page, "### %s\n", i == 0 ? TR("Next step") : TR("Less urgent"));
        add_problem(&page, problems.items[i]);
    }
    if (headline.unjudged.count > 0)
        add_line(&page, "### %s\n", TR("Not checked"));
    FOR_EACH (const Finding *, finding, headline.unjudged)
        add_problem(&page, *finding);
    add_line(&page, "<details><summary>%s</summary>", TR("All checks"));
    FOR_EACH (const Finding, finding, findings) {
        if (finding == findings.items || !findings_share_group(finding - 1, finding))
            add_line(&page, "\n| | %s | %s |\n|---|---|---|", escaped(finding_group(finding)),
                     escaped(cached_note(finding->cached_at)));
        add_line(&page, "| %s | `%s` | %s |", status_cell(finding->status), finding->id,
                 escaped(finding->summary));
    }
    add_file(&page, "`.wslconfig`", &facts->host.wslconfig);
    FOR_EACH (const DistroHalf, half, facts->distros)
        add_file(&page, str_format("`/etc/wsl.conf` (%s)", escaped(half->name)),
                 &half->facts.wsl_conf);
    add_line(&page, "\n</details>");
    return buffer_text(&page);
}
