/* What every form of the report says: the verdict, the order of the problems, and the parts. */
#pragma once

#include "shared/checks/checks.h"

typedef LIST(const Finding *) FindingList;

/* The warnings and failures, with the one that matters most first. */
FindingList problems_by_rank(const Facts *facts, Findings findings);

/* The first of those, or NULL. */
const Finding *report_next_step(const Facts *facts, Findings findings);

bool finding_advises_restore(const Finding *finding);

typedef struct {
    const char *text;
    Status tone;          /* Skip if nothing is wrong, but not all is known. */
    FindingList unjudged; /* Those that tell why it says that something was not checked. */
} Headline;

Headline report_headline(const Facts *facts, Findings findings);

/* Whether it is that distro's, or Windows', which bears on every distro. */
bool finding_bears_on(const Finding *finding, const DistroHalf *half);

/* Returns the one of that check that bears on the distro, or NULL. */
const Finding *finding_for(Findings findings, const DistroHalf *half, const char *id);

/* "Windows", or the distro's name. */
const char *finding_group(const Finding *finding);
bool findings_share_group(const Finding *a, const Finding *b);

/* "A", "A and B", or past `most`, "A, B and 3 more". */
const char *names_text(StrList names, size_t most);

/* Says when cached facts were taken; "" for NULL. */
const char *cached_note(const char *taken_at);

/* The distro's system and kernel, and whether its facts are cached. */
const char *half_caption(const DistroHalf *half);

/* One part of the machine, which is as bad as the worst of its checks. */
typedef struct {
    const char *title;
    const char *value; /* What was measured; may be empty. */
    Status status;
    const Finding *cause; /* Of a warning or a failure. */
    bool is_broken;       /* The first of a chain that fails. */
} Part;

typedef LIST(Part) Parts;

/* `ids` has the starts of the checks' ids, between spaces. */
Part part_of(Findings findings, const DistroHalf *half, const char *ids, const char *title,
             const char *value);

/* `half` is NULL when there is no distro. */
Part gpu_part(const Facts *facts, Findings findings, const DistroHalf *half);
Part toolkit_part(Findings findings, const DistroHalf *half, const char *value);

/* Each GPU package of the environment, with those that cannot use the GPU first. */
Parts package_parts(Findings findings, const DistroHalf *half);

/* All of them as one. */
Part packages_part(Findings findings, const DistroHalf *half);

/* From the GPU to the packages. */
Parts report_chain(const Facts *facts, Findings findings, const DistroHalf *half);

/* The rows of the short text report. */
Parts windows_overview(const Facts *facts, Findings findings);
Parts distro_overview(const Facts *facts, Findings findings, const DistroHalf *half);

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
