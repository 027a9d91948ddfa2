/* Asks NVIDIA for a card's newest Windows driver. The service is not documented, so every answer is
 * doubted, and a failure means only that the newest is unknown. */
#pragma once

#include "shared/download/download.h"
#include "shared/facts/host.h"
#include "shared/settings/settings.h"

typedef struct {
    const char *version;
    const char *link; /* On one of NVIDIA's own hosts. */
} NewestDriver;

/* `card` is the name that the driver or Windows gives it. */
Error newest_driver_for(const char *card, const HostFacts *host, const Settings *settings,
                        NewestDriver *newest);

/* The parts of that, which use no network. An id is 0 if the card is not there. */
int product_id_in_table(const char *card, bool is_notebook);
int product_id_in_listing(const char *card, const char *listing);
Error newest_driver_parse(Bytes reply, NewestDriver *newest);
