#include "shared/download/download.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/download/cache.h"
#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/side.h"

enum { MOST_AT_ONCE = 4, LARGEST_SMALL_FILE = 8 << 20, WAIT_MS = 50 };
enum { FEWEST_ATTEMPTS = 3, FIRST_PAUSE_MS = 200, MOST_DOUBLINGS = 4 };
enum {
    HTTP_PARTIAL = 206,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMEOUT = 408,
    HTTP_BAD_RANGE = 416,
    HTTP_TOO_MANY = 429,
    HTTP_FIRST_ERROR = 400,
    HTTP_FIRST_SERVER_ERROR = 500
};

static const char *part_of(const Download *download)
{
    return cache_part_of(download->path);
}

static long response_code(const Download *download)
{
    long code = 0;
    curl.easy_getinfo(download->transfer, CURL_RESPONSE_CODE, &code);
    return code;
}

static void start_over(Download *download)
{
    /* Another distro may be filling the same file, and is left to it if there is nothing to drop.
     */
    bool has_bytes = download->received > 0;
    download->received = 0;
    if (!download->path)
        buffer_cut(&download->page, 0);
    else if (has_bytes)
        download->error = str_or(
            cannot_write(part_of(download), os_append_from_start(download->file)), download->error);
}

static void begin_body(Download *download, const char *data)
{
    download->has_begun = true;
    if (response_code(download) == HTTP_PARTIAL)
        return;
    /* A proxy's login page must not overwrite what an earlier run has fetched. */
    if ((download->size > 0 || download->learns_size) &&
        (*data == '<' || *data == '\n' || *data == '\r')) {
        download->error = TR(
            "The server sent a web page in its place. A proxy or a login page may be in the way.");
        return;
    }
    start_over(download);
    double length = 0;
    if (download->learns_size &&
        curl.easy_getinfo(download->transfer, CURL_CONTENT_LENGTH, &length) == 0 && length > 0)
        download->size = (long long)length;
}

static long long size_limit(const Download *download)
{
    if (download->size > 0)
        return download->size;
    return download->learns_size ? 4 * GIB : LARGEST_SMALL_FILE;
}

static size_t receive(char *data, size_t one, size_t size, void *context)
{
    Download *download = context;
    if (!download->has_begun && size > 0)
        begin_body(download, data);
    if (!download->error && download->received + (long long)(one * size) > size_limit(download)) {
        start_over(download);
        download->error = TR("The server sent more than the file's size.");
    }
    if (download->error)
        return 0;
    OsResult result = os_result(OS_OK);
    if (download->path)
        result = os_append(download->file, (Bytes){data, size});
    else
        buffer_add(&download->page, data, size);
    if (result.code)
        download->error =
            str_format(TR("%s cannot be written: %s. Free some space, or see wslcuda cache move."),
                       part_of(download), result.text);
    else
        download->received += (long long)size;
    return download->error ? 0 : size;
}

static void release(Downloader *downloader, Download *download)
{
    if (download->transfer) {
        curl.multi_remove_handle(downloader->multi, download->transfer);
        curl.easy_cleanup(download->transfer);
    }
    download->transfer = NULL;
    if (download->path)
        download->error = str_or(download->error,
                                 cannot_write(part_of(download), os_append_close(download->file)));
}

static void fail_with(Download *download, Error cause)
{
    download->state = DOWNLOAD_FAILED;
    download->error = str_format(TR("%s could not be downloaded. %s"),
                                 url_without_password(download->url), cause);
    if (download->path && download->received == 0)
        os_remove_file(part_of(download));
}

static void complete(Download *download)
{
    Error error = download->path ? cache_finish_file(download->path) : NULL;
    download->state = DOWNLOAD_DONE;
    if (error)
        fail_with(download, error);
}

/* Returns whether there is anything to fetch. If not, the download has ended. */
static bool open_part(Download *download)
{
    Error error = cache_begin_file(download->path);
    if (error) {
        download->received = -1;
        fail_with(download, error);
        return false;
    }
    OsResult result = os_append_open(part_of(download), &download->file, &download->received);
    if (result.code) {
        download->received = -1;
        fail_with(download, cannot_write(part_of(download), result));
        return false;
    }
    if (download->size > 0 && download->received == download->size) {
        os_append_close(download->file);
        complete(download);
        return false;
    }
    return true;
}

/* The one that curl itself would obey, or NULL. */
static const char *certificates_variable(void)
{
    if (!str_empty(os_variable("CURL_CA_BUNDLE")))
        return "CURL_CA_BUNDLE";
    return str_empty(os_variable("SSL_CERT_FILE")) ? NULL : "SSL_CERT_FILE";
}

/* The program curl reads these variables, and its library does not. */
static void trust_users_certificates(void *transfer)
{
    const char *variable = certificates_variable();
    if (variable) {
        curl.easy_setopt(transfer, CURL_CA_FILE, os_variable(variable));
        curl.easy_setopt(transfer, CURL_PROXY_CA_FILE, os_variable(variable));
    }
    if (!str_empty(os_variable("SSL_CERT_DIR")))
        curl.easy_setopt(transfer, CURL_CA_FOLDER, os_variable("SSL_CERT_DIR"));
}

/* The one that libcurl takes from the variables, or NULL. */
static const char *proxy_for(const char *url)
{
    const char *own = str_starts(url, "https:")
                          ? str_or(os_variable("https_proxy"), os_variable("HTTPS_PROXY"))
                          : os_variable("http_proxy");
    return str_or(own, str_or(os_variable("all_proxy"), os_variable("ALL_PROXY")));
}

static void start(Downloader *downloader, Download *download)
{
    if (download->path && !open_part(download))
        return;
    if (download->received > download->size)
        start_over(download);
    void *transfer = download->transfer = curl.easy_init();
    const long numbers[][2] = {{CURL_FAIL_ON_ERROR, 1},
                               {CURL_FOLLOW_LOCATION, 1},
                               {CURL_MAX_REDIRECTS, 10},
                               {CURL_NO_SIGNAL, 1},
                               {CURL_SSL_OPTIONS, CURL_REVOKE_BEST_EFFORT},
                               {CURL_PROTOCOLS, CURL_HTTP_AND_HTTPS},
                               {CURL_BUFFER_SIZE, 256 << 10},
                               {CURL_LOW_SPEED_LIMIT, 1},
                               {CURL_LOW_SPEED_TIME, downloader->stall_seconds},
                               {CURL_CONNECT_TIMEOUT, downloader->stall_seconds}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        curl.easy_setopt(transfer, (int)numbers[i][0], numbers[i][1]);
    trust_users_certificates(transfer);
    const char *proxy = proxy_for(download->url) ? NULL : system_proxy_for(download->url);
    if (proxy)
        curl.easy_setopt(transfer, CURL_PROXY, proxy);
    curl.easy_setopt(transfer, CURL_URL, download->url);
    curl.easy_setopt(transfer, CURL_USER_AGENT, "wslcuda/" WSLCUDA_VERSION);
    curl.easy_setopt(transfer, CURL_ERROR_BUFFER, download->message);
    curl.easy_setopt(transfer, CURL_WRITE_FUNCTION, receive);
    curl.easy_setopt(transfer, CURL_WRITE_DATA, download);
    /* Unlike libcurl's own resuming, a plain range lets a server that ignores it send the whole. */
    if (download->received > 0)
        curl.easy_setopt(transfer, CURL_RANGE, str_format("%lld-", download->received));
    download->has_begun = false;
    download->message[0] = 0;
    download->state = DOWNLOAD_RUNNING;
    curl.multi_add_handle(downloader->multi, transfer);
}

const char *proxy_advice(const char *proxy, bool in_wsl)
{
    const char *address = url_without_password(
        str_contains(proxy, "://") ? proxy : str_format("http://%s", str_or(proxy, "")));
    const char *host = str_lower(str_behind(address, "://"));
    if (!in_wsl ||
        (!str_starts(host, "127.") && !str_starts(host, "localhost") && !str_starts(host, "[::1]")))
        return NULL;
    return str_format(TR("The proxy %s is on loopback, which under WSL's default networking is the "
                         "distro and not "
                         "Windows. Either run wslcuda config set networkingMode=mirrored "
                         "--restart, or let the proxy "
                         "accept the local network and name Windows' address, which ip route show "
                         "default prints."),
                      address);
}

static const char *certificate_advice(void)
{
    const char *variable = certificates_variable();
    if (variable)
        return str_format(TR("Only the certificates in %s count, since %s names it."),
                          os_variable(variable), variable);
    if (side_is_windows)
        return TR("Check the PC's date. If your network has a certificate of its own, add it to "
                  "Windows, or name its file in CURL_CA_BUNDLE.");
    return TR("Install ca-certificates. If your network has a certificate of its own, name its "
              "file in CURL_CA_BUNDLE.");
}

static Error cause_of(const Download *download, int result, long code)
{
    const char *advice = result == CURL_CANNOT_CONNECT || result == CURL_NO_SUCH_PROXY
                             ? proxy_advice(proxy_for(download->url), side_windows_peer())
                             : NULL;
    if (code >= HTTP_FIRST_ERROR)
        return str_format(TR("The server answered with error %ld."), code);
    if (result == CURL_BAD_CERTIFICATE || result == CURL_NO_CERTIFICATES)
        advice = certificate_advice();
    if (result == 0)
        return str_format(TR("The server sent %lld of its %lld bytes."), download->received,
                          download->size);
    return str_trim(str_format("%s. %s", download->message,
                               str_or(advice, TR("Run the command again to go on."))));
}

/* A server that has never answered is more likely wrong than down, and gets less time. No one waits
 * for the same outage twice. */
static bool is_worth_waiting(const Downloader *downloader, const Download *download)
{
    long long patience = downloader->stall_seconds * 1000LL / (downloader->has_had_answer ? 1 : 3);
    return download->failures < FEWEST_ATTEMPTS ||
           (!downloader->has_given_up && os_monotonic_ms() < download->failing_since + patience);
}

static void try_again_later(Downloader *downloader, Download *download)
{
    if (download->failures >= FEWEST_ATTEMPTS && !downloader->has_told_of_outage) {
        downloader->has_told_of_outage = true;
        print_error(TR("%s cannot be had just now. Waiting for it..."),
                    url_without_password(download->url));
    }
    download->state = DOWNLOAD_WAITING;
    download->start_at =
        os_monotonic_ms() + (FIRST_PAUSE_MS << size_min(download->failures, MOST_DOUBLINGS));
}

static void finish(Downloader *downloader, Download *download, int result)
{
    long code = response_code(download);
    if (code == HTTP_BAD_RANGE)
        start_over(download);
    release(downloader, download);
    bool may_pass = (code < HTTP_FIRST_ERROR || code >= HTTP_FIRST_SERVER_ERROR ||
                     code == HTTP_TIMEOUT || code == HTTP_TOO_MANY || code == HTTP_BAD_RANGE) &&
                    result != CURL_BAD_CERTIFICATE && result != CURL_NO_CERTIFICATES;
    /* A line that keeps breaking is fine as long as each attempt gets further. */
    download->failures =
        download->received > download->furthest && download->size > 0 ? 0 : download->failures + 1;
    if (download->failures == 1)
        download->failing_since = os_monotonic_ms();
    downloader->has_had_answer |= code > 0;
    download->furthest = size_max(download->furthest, download->received);
    download->status = code;
    download->is_not_found = code == HTTP_NOT_FOUND || code == HTTP_FORBIDDEN;
    if (download->error) {
        fail_with(download, download->error);
    } else if (result == 0 && (download->size == 0 || download->received == download->size)) {
        downloader->has_given_up = false;
        complete(download);
    } else if (may_pass && is_worth_waiting(downloader, download)) {
        try_again_later(downloader, download);
    } else {
        downloader->has_given_up |= may_pass;
        fail_with(download, cause_of(download, result, code));
    }
}

Error downloader_add(Downloader *downloader, Download *download)
{
    Error error = curl_load();
    if (error)
        return error;
    if (!downloader->multi)
        downloader->multi = curl.multi_init();
    *download = (Download){.url = download->url,
                           .path = download->path,
                           .size = download->size,
                           .learns_size = download->learns_size};
    FOR_EACH (Download *, known, downloader->downloads)
        if (*known == download)
            return NULL;
    *LIST_ADD(downloader->downloads) = download;
    return NULL;
}

void downloader_step(Downloader *downloader, int milliseconds)
{
    int running = 0;
    FOR_EACH (Download *, each, downloader->downloads)
        running += (*each)->state == DOWNLOAD_RUNNING;
    FOR_EACH (Download *, each, downloader->downloads) {
        if ((*each)->state == DOWNLOAD_WAITING && running < MOST_AT_ONCE &&
            os_monotonic_ms() >= (*each)->start_at) {
            start(downloader, *each);
            running += (*each)->state == DOWNLOAD_RUNNING;
        }
    }
    if (running == 0) {
        os_idle(milliseconds);
        return;
    }
    int count = 0;
    curl.multi_wait(downloader->multi, NULL, 0, milliseconds, &count);
    curl.multi_perform(downloader->multi, &count);
    for (const CurlMessage *message; (message = curl.multi_info_read(downloader->multi, &count));) {
        CurlMessage ended = *message;
        FOR_EACH (Download *, each, downloader->downloads)
            if (ended.kind == CURL_MESSAGE_DONE && (*each)->transfer == ended.transfer)
                finish(downloader, *each, ended.data.result);
    }
}

Error downloader_finish(Downloader *downloader, Download *download)
{
    Error error = downloader_add(downloader, download);
    while (!error && (download->state == DOWNLOAD_WAITING || download->state == DOWNLOAD_RUNNING))
        downloader_step(downloader, WAIT_MS);
    downloader_stop(downloader);
    return error || download->is_not_found ? error : download->error;
}

void downloader_stop(Downloader *downloader)
{
    FOR_EACH (Download *, each, downloader->downloads)
        if ((*each)->state == DOWNLOAD_RUNNING)
            release(downloader, *each);
    downloader->downloads.count = 0;
}
