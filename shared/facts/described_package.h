/* An installed package together with its row in known_packages. */
#pragma once

#include "shared/facts/known_packages.h"
#include "shared/facts/python.h"

/* Never NULL: a name that is not in this release's table gives a zeroed row. */
const KnownPackage *described_known(const DescribedPackage *package);

/* Whether it is the CPU twin or the host of a descriptor, and came along with another package. */
bool described_is_incidental(const DescribedPackage *package);

/* Whether it serves a part of PyTorch, and nothing else asks for it. */
bool described_came_with_framework(const DescribedPackage *package);

bool described_needs_torch(const DescribedPackage *package);

/* Whether it is installed under the name of its descriptor's host_distribution. */
bool described_is_host(const DescribedPackage *package);

/* Returns the row for that tool that covers its release, or NULL. */
const RunTimeTool *described_tool(const DescribedPackage *package, const char *tool);

/* The same, but NULL also where a setting or another package spares it that tool. */
const RunTimeTool *described_tool_needed(const PythonFacts *python, const DescribedPackage *package,
                                         const char *tool);
