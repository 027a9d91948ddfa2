#include "shared/download/curl.h"

#include "shared/os/os.h"

#include <signal.h>
#include <string.h>

Curl curl;

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

Error curl_load(void)
{
    /* In the order of the struct's members. */
    static const char *const names[] = {"easy_init",           "easy_setopt",   "easy_getinfo",
                                        "easy_cleanup",        "multi_init",    "multi_add_handle",
                                        "multi_remove_handle", "multi_perform", "multi_wait",
                                        "multi_info_read"};
    _Static_assert(sizeof curl == COUNT_OF(names) * sizeof(OsFunction), "a name for each member");
    OsFunction functions[COUNT_OF(names)];
    void *library = NULL;
    if (curl.easy_init)
        return NULL;
    if (os_load_library("libcurl.so.4", &library).code &&
        os_load_library("libcurl-gnutls.so.4", &library).code)
        return TR("Downloading needs libcurl. Install it with: sudo apt-get install curl "
                  "ca-certificates");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!(functions[i] = os_find_function(library, str_format("curl_%s", names[i]))))
            return TR("This libcurl is too old; wslcuda needs 7.28 or later.");
    memcpy(&curl, functions, sizeof curl);
    /* Unlike ignoring it, a handler is not inherited by children. */
    signal(SIGPIPE, do_nothing);
    return NULL;
}

/* Linux has only the variables, which libcurl reads itself. */
const char *system_proxy_for(const char *url)
{
    (void)url;
    return NULL;
}
