#include "shared/download/fetch.h"

#include "shared/base/quote.h"

Error fetch_page_with_status(Source *source, const char *url, Bytes *page, long *status)
{
    *status = 0;
    *page = (Bytes){0};
    if (!source_has_network(source))
        return str_format(TR("%s cannot be asked without the network."), url_without_password(url));
    Download download = {.url = url};
    Error error = downloader_finish(&source->downloader, &download);
    *status = download.status;
    if (download.state == DOWNLOAD_DONE)
        *page = (Bytes){buffer_text(&download.page), download.page.size};
    return error;
}

Error fetch_page(Source *source, const char *url, Bytes *page)
{
    long status = 0;
    return fetch_page_with_status(source, url, page, &status);
}

Error fetch_file(Source *source, const char *url, const char *sha256, const char **file)
{
    Archive archive = {.name = "",
                       .url = url,
                       .sha256 = sha256,
                       .file = source_cached(source, "tools", str_until(url, "?#")),
                       .stays_packed = true};
    Error error = archives_unpack(source, (Archives){&archive, 1}, NULL);
    *file = archive.file;
    return error;
}
