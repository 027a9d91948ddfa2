#include "shared/download/newest_driver.h"
#include "tests/fuzz/fuzz.h"

FUZZ_TARGET(driver_service)
{
    const char *card = take_line(&input);
    REQUIRE(product_id_in_table(card, true) >= 0 && product_id_in_listing(card, input.data) >= 0);
    NewestDriver newest;
    if (!newest_driver_parse(input, &newest))
        REQUIRE(str_contains(str_lower(newest.link), "nvidia.c") && !str_has_control(newest.link));
}
