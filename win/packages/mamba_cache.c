/* mamba and micromamba can read no package from a cache whose path is not ASCII, as it is below
 * many a user's name. They then get one that is outside the profile, and as private as that. */
#include "shared/packages/own_side.h"

#include "shared/os/files.h"
#include "win/os/win32.h"

#include <sddl.h>

enum { SECURITY_SIZE = 1024 };

static PSID own_account(void)
{
    TOKEN_USER *user = mem_alloc(SECURITY_SIZE);
    HANDLE token = NULL;
    DWORD size = 0;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    BOOL is_known = GetTokenInformation(token, TokenUser, user, SECURITY_SIZE, &size);
    CloseHandle(token);
    return is_known ? user->User.Sid : NULL;
}

static void make_private_folder(const char *folder, const char *account)
{
    const char *rights =
        str_format("O:%sD:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)", account, account);
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(to_wide(rights), SDDL_REVISION_1,
                                                              &security.lpSecurityDescriptor, NULL))
        return;
    CreateDirectoryW(wide_path(folder), &security);
    LocalFree(security.lpSecurityDescriptor);
}

/* Any account may make a folder there, and could put packages of its own into it. */
static bool belongs_to(const char *folder, PSID account)
{
    void *descriptor = mem_alloc(SECURITY_SIZE);
    DWORD size = 0;
    PSID owner = NULL;
    BOOL is_default = FALSE;
    return !os_is_link(folder) &&
           GetFileSecurityW(wide_path(folder), OWNER_SECURITY_INFORMATION, descriptor,
                            SECURITY_SIZE, &size) &&
           GetSecurityDescriptorOwner(descriptor, &owner, &is_default) && owner &&
           EqualSid(owner, account);
}

/* Returns NULL if it cannot be had. */
static const char *private_cache(void)
{
    PSID account = own_account();
    wchar_t *wide = NULL;
    if (!account || !os_variable("PROGRAMDATA") || !ConvertSidToStringSidW(account, &wide))
        return NULL;
    const char *name = from_wide(wide);
    LocalFree(wide);
    /* The account's own name is long, and the packages' paths are too. */
    const char *folder =
        path_join(os_variable("PROGRAMDATA"),
                  str_format("wslcuda-mamba-%08x", (unsigned)bytes_hash(bytes_of(name))));
    make_private_folder(folder, name);
    return belongs_to(folder, account) ? folder : NULL;
}

StrList side_variables_for(StrList command)
{
    const char *program = str_lower(command.items[0]);
    const char *named = os_variable("MAMBA_ROOT_PREFIX");
    bool has_own_root = named || !str_ends(program, "micromamba.exe");
    const char *root = has_own_root ? str_or(named, program) : str_or(os_variable("APPDATA"), "");
    if (!str_ends(program, "mamba.exe") || os_variable("CONDA_PKGS_DIRS") || str_is_ascii(root))
        return (StrList){0};
    const char *cache = private_cache();
    if (!cache)
        return (StrList){0};
    /* micromamba refuses its usual root at the second run, unless that has the cache in it. */
    return STRLIST(str_format(has_own_root ? "CONDA_PKGS_DIRS=%s" : "MAMBA_ROOT_PREFIX=%s", cache));
}
