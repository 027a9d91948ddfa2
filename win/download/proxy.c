/* The proxy of Windows' own settings, which libcurl does not read. */
#include "shared/download/curl.h"

#include "shared/facts/known_packages.h"
#include "win/os/win32.h"

#include <winhttp.h>

#define WINHTTP(name) ((__typeof__(name) *)system_function("winhttp.dll", #name))

static const char *text_of(const wchar_t *text)
{
    return text ? from_wide(text) : "";
}

static bool is_bypassed(const char *url, const char *exceptions)
{
    const char *authority = str_until(str_or(str_behind(url, "://"), url), "/?#");
    const char *host = str_lower(str_until(str_or(str_behind(authority, "@"), authority), ":"));
    StrList patterns = str_split(str_lower(exceptions), "; ");
    if (str_eq(host, "localhost") || str_starts(host, "127."))
        return !strlist_has(patterns, "<-loopback>");
    FOR_EACH (const char *, pattern, patterns)
        if (str_eq(*pattern, "<local>") ? !str_contains(host, ".")
                                        : pattern_matches(*pattern, host))
            return true;
    return false;
}

/* The list is one proxy, or as in "http=a:80;https=b:80;socks=c:1080". */
static const char *proxy_in(const char *list, const char *url)
{
    const char *socks = NULL;
    StrList entries = str_split(list, "; ");
    FOR_EACH (const char *, entry, entries) {
        const char *own = str_after(*entry, str_format("%s=", str_until(url, ":")));
        if (own || !str_contains(*entry, "="))
            return own ? own : *entry;
        if (str_after(*entry, "socks="))
            socks = str_format("socks4://%s", str_after(*entry, "socks="));
    }
    return socks;
}

static bool ask_script(const wchar_t *script, const char *url, WINHTTP_PROXY_INFO *answer)
{
    HINTERNET session =
        WINHTTP(WinHttpOpen)(L"wslcuda", WINHTTP_ACCESS_TYPE_NO_PROXY, NULL, NULL, 0);
    WINHTTP_AUTOPROXY_OPTIONS options = {.dwFlags = WINHTTP_AUTOPROXY_CONFIG_URL,
                                         .lpszAutoConfigUrl = script};
    bool has_answer =
        session && WINHTTP(WinHttpGetProxyForUrl)(session, to_wide(url), &options, answer);
    if (session)
        WINHTTP(WinHttpCloseHandle)(session);
    return has_answer;
}

const char *system_proxy_for(const char *url)
{
    WINHTTP_CURRENT_USER_IE_PROXY_CONFIG settings = {0};
    if (!WINHTTP(WinHttpGetIEProxyConfigForCurrentUser) ||
        !WINHTTP(WinHttpGetIEProxyConfigForCurrentUser)(&settings))
        return NULL;
    WINHTTP_PROXY_INFO answer = {0};
    if (settings.lpszAutoConfigUrl && ask_script(settings.lpszAutoConfigUrl, url, &answer))
        return proxy_in(text_of(answer.lpszProxy), url);
    if (is_bypassed(url, text_of(settings.lpszProxyBypass)))
        return NULL;
    return proxy_in(text_of(settings.lpszProxy), url);
}
