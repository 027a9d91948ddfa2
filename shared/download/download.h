/* Downloads side by side. Each grows in PATH.part, goes on from there after a break, and takes its
 * own name only when it is whole. */
#pragma once

#include "shared/download/curl.h"
#include "shared/os/os.h"

typedef enum { DOWNLOAD_WAITING, DOWNLOAD_RUNNING, DOWNLOAD_DONE, DOWNLOAD_FAILED } DownloadState;

typedef struct {
    const char *url;
    const char *path; /* NULL keeps it in `page`. */
    long long size;   /* 0 for a small file of unknown size, which is never resumed. */
    bool learns_size; /* From the server, so it may be large although its size is 0. */
    Buffer page;
    DownloadState state;
    long long received; /* With what an earlier run has left. */
    Error error;
    long status; /* HTTP's, of the last attempt. */
    bool is_not_found;
    /* The downloader's own: */
    void *transfer;
    OsAppender *file;
    int failures;
    long long start_at, furthest, failing_since;
    bool has_begun;
    char message[CURL_ERROR_SIZE];
} Download;

typedef struct {
    void *multi;
    int stall_seconds; /* Also how long an outage is waited out. */
    bool has_had_answer, has_given_up, has_told_of_outage;
    LIST(Download *) downloads;
} Downloader;

/* The download must not move until it has ended. Its state is reset. */
Error downloader_add(Downloader *downloader, Download *download);

/* Makes what progress it can, and waits at most that long. */
void downloader_step(Downloader *downloader, int milliseconds);

/* Adds it, and waits for its end. That the server has no such file is no error. */
Error downloader_finish(Downloader *downloader, Download *download);

/* Stops all that still run. Their parts stay. */
void downloader_stop(Downloader *downloader);

/* Returns advice if the proxy's address is one that WSL cannot reach, else NULL. */
const char *proxy_advice(const char *proxy, bool in_wsl);
