#include "shared/download/newest_driver.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/data/products.h"

#include <limits.h>
#include <string.h>

#define LISTING_HOST "https://www.nvidia.com"
#define QUERY_HOST "https://gfwsl.geforce.com"
#define QUERY_HOST_CN "https://gfwsl.geforce.cn"
#define LISTING "/Download/API/lookupValueSearch.aspx?TypeID=3"
#define QUERY "/services_toolkit/services/com/nvidia/services/AjaxDriverService.php"
#define PLAIN_NAME "abcdefghijklmnopqrstuvwxyz0123456789.-"

enum { OS_ID_WINDOWS_10 = 57, OS_ID_WINDOWS_11 = 135, LONGEST_LINK = 300, LONGEST_VERSION = 12 };

/* Without what tells only a card's maker, memory or edition. */
static const char *model_of(const char *name)
{
    const char *model = str_lower(name);
    StrList extras = STRLIST(" with max-q design", " collectors edition", " (oem)", "nvidia ");
    FOR_EACH (const char *, extra, extras)
        model = str_replace(model, *extra, "");
    const char *last = strrchr(model, ' ');
    if (last && char_is_digit((unsigned char)last[1]) && str_ends(last, "gb"))
        model = str_between(model, last);
    return str_trim(model);
}

int product_id_in_table(const char *card, bool is_notebook)
{
    const char *model = model_of(card);
    int id = 0;
    FOR_ROWS (NvidiaProduct, product, nvidia_products)
        if (str_eq_nocase(product->name, model) && (id == 0 || product->is_notebook == is_notebook))
            id = product->id;
    return id;
}

int product_id_in_listing(const char *card, const char *listing)
{
    const char *model = model_of(card);
    for (const char *name = listing; (name = str_behind(name, "<Name>"));) {
        if (!str_eq(model_of(str_until(name, "<")), model))
            continue;
        const char *value = str_behind(name, "<Value>");
        long long id = 0;
        return value && str_take_number(&value, &id) && id <= INT_MAX ? (int)id : 0;
    }
    return 0;
}

static bool is_nvidias_link(const char *link)
{
    const char *rest = str_after(str_lower(link), "https://");
    if (!rest || strlen(rest) > LONGEST_LINK || rest[strspn(rest, PLAIN_NAME "/_")] != 0)
        return false;
    const char *host = str_format(".%s", str_until(rest, "/"));
    return str_ends(host, ".download.nvidia.com") || str_ends(host, ".download.nvidia.cn");
}

static const char *text_in(const json_t *object, const char *name)
{
    return str_or(json_string_value(json_object_get(object, name)), "");
}

Error newest_driver_parse(Bytes reply, NewestDriver *newest)
{
    json_t *object = NULL;
    *newest = (NewestDriver){0};
    if (json_parse_object(reply, &object))
        return TR("NVIDIA's answer is not what it used to be. A proxy or a login page may be in "
                  "the way.");
    const json_t *results = json_object_get(object, "IDS");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *driver = json_object_get(json_array_get(results, i), "downloadInfo");
        const char *version = text_in(driver, "Version");
        size_t length = strspn(version, "0123456789.");
        bool is_release = str_eq(text_in(driver, "Success"), "1") &&
                          !str_eq(text_in(driver, "IsBeta"), "1") &&
                          !str_eq(text_in(driver, "IsFeaturePreview"), "1");
        if (!is_release || version[length] || length > LONGEST_VERSION ||
            version_length(version) < 2 ||
            (newest->version && version_compare(version, newest->version) <= 0))
            continue;
        const char *link = text_in(driver, "DownloadURL");
        *newest = (NewestDriver){version, is_nvidias_link(link) ? link : DRIVER_DOWNLOAD_PAGE};
    }
    return newest->version ? NULL : TR("NVIDIA's answer names no released driver for this card.");
}

static Error ask(const Settings *settings, const char *host, const char *path, Bytes *reply)
{
    const char *base = str_or(settings->driver_service, host);
    Downloader downloader = {.stall_seconds = settings->stall_timeout, .has_given_up = true};
    Download download = {.url = str_format("%s%s", base, path + str_ends(base, "/"))};
    Error error = downloader_finish(&downloader, &download);
    *reply = buffer_bytes(&download.page);
    return error ? error : download.error;
}

Error newest_driver_for(const char *card, const HostFacts *host, const Settings *settings,
                        NewestDriver *newest)
{
    Bytes reply;
    int id = product_id_in_table(card, host->is_notebook == SEEN_YES);
    if (id == 0) {
        Error error = ask(settings, LISTING_HOST, LISTING, &reply);
        if (error)
            return error;
        id = product_id_in_listing(card, reply.data);
    }
    if (id == 0)
        return str_format(TR("NVIDIA's list of products has no %s."), card);
    bool is_windows_10 = host->windows_build > 0 && host->windows_build < FIRST_WINDOWS_11_BUILD;
    const char *query =
        str_format(QUERY "?func=DriverManualLookup&pfid=%d&osID=%d&languageCode=1033"
                         "&isWHQL=1&dch=1&upCRD=0&sort1=0&numberOfResults=5",
                   id, is_windows_10 ? OS_ID_WINDOWS_10 : OS_ID_WINDOWS_11);
    bool in_china = str_eq_nocase(settings->mirror, "cn");
    Error error = ask(settings, in_china ? QUERY_HOST_CN : QUERY_HOST, query, &reply);
    return error ? error : newest_driver_parse(reply, newest);
}
