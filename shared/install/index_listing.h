/* Asks a framework's index which builds it has. */
#pragma once

#include "shared/install/install.h"

/* Adds the builds for that CUDA which the index's page of one distribution links to. */
void listing_add_page(IndexListing *listing, const char *distribution, const char *cuda,
                      const char *page);

/* Gives the request's constraints a listing if a wished release is newer than the tables, or if
 * none is named and the index is a mirror, which may lag. A dry run asks nothing. */
Error ask_index_if_needed(InstallRequest *request);
