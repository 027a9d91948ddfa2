#include "shared/report/report.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/report/summary.h"

#include <string.h>

extern const char embedded_report_css[];

/* Numbered references keep the page whole in whatever code page a shell redirects it. */
static const char *escaped(const char *text)
{
    Bytes source = bytes_of(unicode_visible(str_or(text, "")));
    Buffer result = {0};
    for (size_t offset = 0; offset < source.size;) {
        unsigned code = unicode_next(source, ENCODING_PLAIN, &offset);
        if (code > '~' || strchr("<>&\"'", (int)code))
            buffer_add_text(&result, str_format("&#%u;", code));
        else
            buffer_add_char(&result, code);
    }
    return buffer_text(&result);
}

/* Each %s of the markup takes one text, and escapes it. */
static void add(Buffer *page, const char *markup, ...)
{
    va_list texts;
    va_start(texts, markup);
    for (const char *place; (place = strstr(markup, "%s")); markup = place + 2) {
        buffer_add(page, markup, (size_t)(place - markup));
        buffer_add_text(page, escaped(va_arg(texts, const char *)));
    }
    va_end(texts);
    buffer_add_text(page, markup);
}

static const char *anchor_of(Findings findings, const Finding *finding)
{
    return str_format("check-%zu", (size_t)(finding - findings.items));
}

static void add_fix(Buffer *page, const Finding *finding)
{
    if (finding->advice)
        add(page, "<p>%s</p>\n", finding->advice);
    PasteLines to_paste = actions_lines(finding->advised);
    FOR_EACH (const PasteLine, step, to_paste) {
        if (step == to_paste.items || step[-1].place != step->place)
            add(page, "<p class=\"place\">%s</p>\n", place_text(finding, step->place));
        add(page, "<pre>%s</pre>\n", step->text);
    }
}

static void add_mark(Buffer *page, Findings findings, const Part *part)
{
    if (part->cause)
        add(page, "<a class=\"mark\" href=\"#%s\">%s</a>", anchor_of(findings, part->cause),
            part->is_broken ? TR("broken here") : status_name(part->status));
    else
        add(page, "<span class=\"mark\">%s</span>", status_name(part->status));
}

static void add_parts(Buffer *page, Findings findings, const char *kind, Parts parts)
{
    if (parts.count == 0)
        return;
    add(page, "<ol class=\"%s\">\n", kind);
    FOR_EACH (const Part, part, parts) {
        add(page, "<li class=\"%s%s\"><b>%s</b><span>%s</span>", status_name(part->status),
            part->is_broken ? " broken" : "", part->title, part->value);
        add_mark(page, findings, part);
        add(page, "</li>\n");
    }
    add(page, "</ol>\n");
}

static void add_bar(Buffer *page, const char *kind, const char *label, long long bytes,
                    long long scale, const char *text)
{
    add(page,
        "<div class=\"bar\"><span>%s</span><div><i class=\"%s\" "
        "style=\"width:%s\"></i></div><span>%s</span></div>\n",
        label, kind, str_format("%.1f%%", 100.0 * (double)size_max(bytes, 0) / (double)scale),
        text);
}

static void add_gauges(Buffer *page, Gauges gauges)
{
    long long scale = 1;
    FOR_EACH (const Gauge, gauge, gauges)
        scale = size_max(scale, size_max(gauge->configured, gauge->running));
    add(page, "<div class=\"gauges\">\n");
    FOR_EACH (const Gauge, gauge, gauges) {
        const char *status = status_name(gauge->status);
        add(page, "<section class=\"%s\"><h3>%s <span class=\"mark\">%s</span></h3>\n", status,
            gauge->title, status);
        add_bar(page, "configured", TR("Configured"), gauge->configured, scale,
                gauge_text(gauge->configured, gauge->is_default));
        add_bar(page, "running", TR("Running"), gauge->running, scale,
                gauge_text(gauge->running, false));
        add(page, "</section>\n");
    }
    add(page, "</div>\n");
}

static void add_overview(Buffer *page, const Facts *facts, Findings findings,
                         const DistroHalf *half)
{
    if (half)
        add(page, "<h2>%s <small>%s</small></h2>\n", finding_group(&(Finding){.half = half}),
            half_caption(half));
    Parts chain = report_chain(facts, findings, half);
    /* The packages hang from the last link, which so has room to say where they are. */
    Parts packages = package_parts(findings, half);
    if (half && packages.count > 0)
        chain.items[chain.count - 1].value = half->facts.python.environment.root;
    add_parts(page, findings, "chain", chain);
    add_parts(page, findings, "packages", packages);
    add_gauges(page, report_gauges(facts, findings, half));
}

static void add_checks(Buffer *page, Findings findings)
{
    add(page, "<h2>%s</h2>\n", TR("All checks"));
    FOR_EACH (const Finding, finding, findings) {
        if (finding == findings.items || !findings_share_group(finding - 1, finding))
            add(page, "<h3>%s <small>%s</small></h3>\n", finding_group(finding),
                cached_note(finding->cached_at));
        add(page,
            "<div class=\"check %s\" id=\"%s\"><span "
            "class=\"mark\">%s</span><code>%s</code><div><p>%s</p>\n",
            status_name(finding->status), anchor_of(findings, finding),
            status_name(finding->status), finding->id, finding->summary);
        FOR_EACH (const char *, detail, finding->details)
            add(page, "<p class=\"detail\">%s</p>\n", *detail);
        add_fix(page, finding);
        add(page, "</div></div>\n");
    }
}

const char *report_html(const Facts *facts, Findings findings, const char *language)
{
    Buffer page = {0};
    Headline headline = report_headline(facts, findings);
    const Finding *next = report_next_step(facts, findings);
    add(&page,
        "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'\">\n"
        "<title>wslcuda: %s</title>\n<style>\n",
        language, headline.text);
    buffer_add_text(&page, embedded_report_css);
    add(&page, "</style>\n</head>\n<body>\n<h1 class=\"%s\">%s</h1>\n", status_name(headline.tone),
        headline.text);
    if (next) {
        add(&page, "<section class=\"next %s\"><h3>%s</h3>\n<p>%s</p>\n", status_name(next->status),
            TR("Next step"), next->summary);
        add_fix(&page, next);
        add(&page, "</section>\n");
    }
    if (facts->distros.count == 0)
        add_overview(&page, facts, findings, NULL);
    FOR_EACH (const DistroHalf, half, facts->distros)
        add_overview(&page, facts, findings, half);
    add_checks(&page, findings);
    add(&page, "<footer>wslcuda " WSLCUDA_VERSION ". %s</footer>\n</body>\n</html>\n",
        TR("Names, ids and credentials were replaced by stand-ins."));
    return buffer_text(&page);
}
