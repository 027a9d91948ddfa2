#include "shared/download/digest.h"

#include "shared/os/files.h"
#include "win/os/win32.h"

#include <bcrypt.h>

#define CNG(name) ((__typeof__(name) *)system_function("bcrypt.dll", #name))

enum { SHA256_BYTES = 32 };

typedef struct {
    __typeof__(BCryptHashData) *add;
    BCRYPT_HASH_HANDLE hash;
    NTSTATUS status;
} Hashing;

static bool hash_piece(Bytes piece, void *context)
{
    Hashing *hashing = context;
    hashing->status = hashing->add(hashing->hash, (UCHAR *)piece.data, (ULONG)piece.size, 0);
    return hashing->status == 0;
}

Error digest_of_file(const char *file, const char **digest)
{
    Error failure = str_format(TR("The SHA-256 of %s could not be taken."), file);
    Hashing hashing = {.add = CNG(BCryptHashData)};
    BCRYPT_ALG_HANDLE algorithm = NULL;
    *digest = NULL;
    if (!hashing.add ||
        CNG(BCryptOpenAlgorithmProvider)(&algorithm, BCRYPT_SHA256_ALGORITHM, NULL, 0) != 0)
        return failure;
    UCHAR sum[SHA256_BYTES];
    if (CNG(BCryptCreateHash)(algorithm, &hashing.hash, NULL, 0, NULL, 0, 0) == 0) {
        if (!os_read_pieces(file, hash_piece, &hashing).code && hashing.status == 0 &&
            CNG(BCryptFinishHash)(hashing.hash, sum, sizeof sum, 0) == 0)
            *digest = bytes_to_hex((Bytes){(const char *)sum, sizeof sum});
        CNG(BCryptDestroyHash)(hashing.hash);
    }
    CNG(BCryptCloseAlgorithmProvider)(algorithm, 0);
    return *digest ? NULL : failure;
}
