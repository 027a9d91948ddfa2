/* What every form of the report says first, and what the Markdown and the page draw. */
#pragma once

#include "shared/checks/checks.h"

const char *report_headline(Findings findings);

/* The finding to act on first, or NULL. */
const Finding *report_next_step(const Facts *facts, Findings findings);

/* "Windows", or the distro's name. */
const char *finding_group(const Finding *finding);
bool findings_share_group(const Finding *a, const Finding *b);

/* Says when cached facts were taken; "" for NULL. */
const char *cached_note(const char *taken_at);

/* The distro's system and kernel, and whether its facts are cached. */
const char *half_caption(const DistroHalf *half);

/* One link between the GPU and a framework. */
typedef struct {
    const char *title;
    const char *value; /* What was measured; may be empty. */
    Status status;
    const Finding *cause; /* Of a warning or a failure. */
    bool is_broken;       /* The first that fails. */
} Link;

typedef LIST(Link) Chain;

/* `half` is NULL when there is no distro. */
Chain report_chain(const Facts *facts, Findings findings, const DistroHalf *half);

/* In bytes; -1 where it is not known. */
typedef struct {
    const char *title;
    long long configured, running;
    bool is_default;
    Status status;
} Gauge;

typedef LIST(Gauge) Gauges;

/* Memory and swap; none outside WSL2. */
Gauges report_gauges(const Facts *facts, Findings findings, const DistroHalf *half);
const char *gauge_text(long long bytes, bool is_default);
