/* libcurl, without its header: the companion loads the distro's on first use, and so starts without
 * it. Each side provides the functions below. */
#pragma once

#include "shared/base/error.h"

enum {
    CURL_WRITE_DATA = 10001,
    CURL_URL = 10002,
    CURL_PROXY = 10004,
    CURL_RANGE = 10007,
    CURL_ERROR_BUFFER = 10010,
    CURL_USER_AGENT = 10018,
    CURL_CA_FILE = 10065,
    CURL_CA_FOLDER = 10097,
    CURL_PROXY_CA_FILE = 10246,
    CURL_WRITE_FUNCTION = 20011,
    CURL_LOW_SPEED_LIMIT = 19,
    CURL_LOW_SPEED_TIME = 20,
    CURL_FAIL_ON_ERROR = 45,
    CURL_FOLLOW_LOCATION = 52,
    CURL_MAX_REDIRECTS = 68,
    CURL_CONNECT_TIMEOUT = 78,
    CURL_BUFFER_SIZE = 98,
    CURL_NO_SIGNAL = 99,
    CURL_PROTOCOLS = 181,
    CURL_SSL_OPTIONS = 216,
    CURL_RESPONSE_CODE = 0x200002,
    CURL_CONTENT_LENGTH = 0x30000F,
};

/* Schannel otherwise fails where a filter hides the lists of revoked certificates. */
enum { CURL_REVOKE_BEST_EFFORT = 8 };
enum { CURL_HTTP_AND_HTTPS = 3, CURL_ERROR_SIZE = 256, CURL_MESSAGE_DONE = 1 };
enum {
    CURL_NO_SUCH_PROXY = 5,
    CURL_CANNOT_CONNECT = 7,
    CURL_BAD_CERTIFICATE = 60,
    CURL_NO_CERTIFICATES = 77
};

typedef struct {
    int kind;
    void *transfer;
    union {
        void *unused;
        int result;
    } data;
} CurlMessage;

typedef struct {
    void *(*easy_init)(void);
    int (*easy_setopt)(void *, int, ...);
    int (*easy_getinfo)(void *, int, ...);
    void (*easy_cleanup)(void *);
    void *(*multi_init)(void);
    int (*multi_add_handle)(void *, void *);
    int (*multi_remove_handle)(void *, void *);
    int (*multi_perform)(void *, int *);
    int (*multi_wait)(void *, void *, unsigned, int, int *);
    CurlMessage *(*multi_info_read)(void *, int *);
} Curl;

/* Filled by curl_load. */
extern Curl curl;

Error curl_load(void);

/* The proxy that the system's settings give for the address, or NULL. */
const char *system_proxy_for(const char *url);
