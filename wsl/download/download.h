/* Downloads side by side. Each grows in PATH.part, goes on from there after a break, and takes its
 * own name only when it is whole. */
#pragma once

#include "shared/base/str.h"
#include "wsl/download/curl.h"

typedef enum { DOWNLOAD_WAITING, DOWNLOAD_RUNNING, DOWNLOAD_DONE, DOWNLOAD_FAILED } DownloadState;

typedef struct {
    const char *url, *path;
    long long size; /* 0 for a small file of unknown size, which is never resumed. */
    DownloadState state;
    long long received; /* With what an earlier run has left. */
    Error error;
    bool is_not_found;
    /* The downloader's own: */
    void *transfer;
    int file, failures;
    long long start_at, furthest;
    bool has_begun;
    char message[CURL_ERROR_SIZE];
} Download;

typedef struct {
    void *multi;
    int stall_seconds;
    LIST(Download *) downloads;
} Downloader;

/* The download must not move until it has ended. Its state is reset. */
Error downloader_add(Downloader *downloader, Download *download);

/* Makes what progress it can, and waits at most that long. */
void downloader_step(Downloader *downloader, int milliseconds);

/* Stops all that still run. Their parts stay. */
void downloader_stop(Downloader *downloader);

/* Returns advice if the proxy's address is one that WSL cannot reach, else NULL. */
const char *proxy_advice(const char *proxy, bool in_wsl);
