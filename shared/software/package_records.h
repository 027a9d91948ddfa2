/* The probes of what pip's records and the packages' build files say. */
#pragma once

#include "shared/facts/described_package.h"
#include "shared/scan/distributions.h"

PackageRecords probe_package_records(Distributions distributions, const Environment *environment,
                                     StrList variables);

/* For the files of these probes. */

void find_twins(Distributions distributions, PackageRecords *records);

Package record_of_distribution(const Distribution *distribution);

/* By its name too, since a twin may have overwritten its GPU code. */
bool distribution_is_for_gpu(const Distribution *distribution);
