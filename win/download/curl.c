/* libcurl is linked in, but the DLLs that it calls are loaded only here, and from System32: most
 * commands use no network, and a DLL in the Downloads folder must not be taken for one of them. */
#include "shared/download/curl.h"

#include "win/os/win32.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <string.h>

/* clang-format off */
#define WINSOCK_CALLS(X) \
    X(WSACleanup) X(WSACloseEvent) X(WSACreateEvent) X(WSAEnumNetworkEvents) X(WSAEventSelect) \
    X(WSAGetLastError) X(WSAIoctl) X(WSAResetEvent) X(WSASetEvent) X(WSASetLastError) \
    X(WSAStartup) X(WSAWaitForMultipleEvents) X(__WSAFDIsSet) X(accept) X(bind) X(closesocket) \
    X(connect) X(freeaddrinfo) X(getaddrinfo) X(gethostname) X(getpeername) X(getsockname) \
    X(getsockopt) X(htonl) X(htons) X(inet_ntop) X(inet_pton) X(ioctlsocket) X(listen) X(ntohs) \
    X(recv) X(select) X(send) X(setsockopt) X(socket)
#define CERTIFICATE_CALLS(X) \
    X(CertAddCertificateContextToStore) X(CertCloseStore) X(CertCreateCertificateChainEngine) \
    X(CertEnumCertificatesInStore) X(CertFindCertificateInStore) X(CertFindExtension) \
    X(CertFreeCertificateChain) X(CertFreeCertificateChainEngine) X(CertFreeCertificateContext) \
    X(CertGetCertificateChain) X(CertGetNameStringW) X(CertOpenStore) X(CryptDecodeObjectEx) \
    X(CryptQueryObject) X(CryptStringToBinaryW) X(PFXImportCertStore)
#define HASH_CALLS(X) \
    X(CryptAcquireContextW) X(CryptCreateHash) X(CryptDestroyHash) X(CryptGetHashParam) \
    X(CryptHashData) X(CryptReleaseContext)
/* clang-format on */

/* In place of an import library's slots. The link fails for a call that has none. */
#define DEFINE_IMPORT(name) OsFunction slot_of_##name __asm__("__imp_" #name);

/* For the calls that MinGW's headers do not declare as imported. */
#define DEFINE_JUMP(name)                                                                          \
    void jump_to_##name(void) __asm__(#name);                                                      \
    __attribute__((naked)) void jump_to_##name(void)                                               \
    {                                                                                              \
        __asm__("jmp *__imp_" #name "(%rip)");                                                     \
    }

WINSOCK_CALLS(DEFINE_IMPORT)
CERTIFICATE_CALLS(DEFINE_IMPORT)
HASH_CALLS(DEFINE_IMPORT)
DEFINE_IMPORT(BCryptGenRandom)
DEFINE_JUMP(BCryptGenRandom)
DEFINE_JUMP(__WSAFDIsSet)

#define IMPORT(name) {#name, &slot_of_##name},

typedef struct {
    const char *name;
    OsFunction *slot;
} Import;

static Error load_imports(const char *library, const Import *imports, size_t count)
{
    for (const Import *import = imports; import < imports + count; import++) {
        *import->slot = system_function(library, import->name);
        if (!*import->slot)
            return str_format(TR("Windows' %s does not load, and downloads need it."), library);
    }
    return NULL;
}

Curl curl;

Error curl_load(void)
{
    static const Import winsock[] = {WINSOCK_CALLS(IMPORT)};
    static const Import certificates[] = {CERTIFICATE_CALLS(IMPORT)};
    static const Import hashes[] = {HASH_CALLS(IMPORT)};
    static const Import random[] = {IMPORT(BCryptGenRandom)};
    /* In the order of the struct's members. */
    static const OsFunction functions[] = {
        (OsFunction)curl_easy_init,           (OsFunction)curl_easy_setopt,
        (OsFunction)curl_easy_getinfo,        (OsFunction)curl_easy_cleanup,
        (OsFunction)curl_multi_init,          (OsFunction)curl_multi_add_handle,
        (OsFunction)curl_multi_remove_handle, (OsFunction)curl_multi_perform,
        (OsFunction)curl_multi_wait,          (OsFunction)curl_multi_info_read};
    _Static_assert(sizeof curl == sizeof functions, "a function for each member");
    if (curl.easy_init)
        return NULL;
    Error error = load_imports("ws2_32.dll", winsock, COUNT_OF(winsock));
    if (!error)
        error = load_imports("crypt32.dll", certificates, COUNT_OF(certificates));
    if (!error)
        error = load_imports("advapi32.dll", hashes, COUNT_OF(hashes));
    if (!error)
        error = load_imports("bcrypt.dll", random, COUNT_OF(random));
    if (error)
        return error;
    CURLcode result = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (result != CURLE_OK)
        return str_format(TR("The network cannot be used: %s."), curl_easy_strerror(result));
    memcpy(&curl, functions, sizeof curl);
    return NULL;
}
