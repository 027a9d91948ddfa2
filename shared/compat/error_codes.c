#include "shared/compat/error_codes.h"

#include "shared/data/error_codes.h"

static const char *describe(long long code, const char *meaning)
{
    return meaning ? str_format(TR("error %lld, %s"), code, TR(meaning))
                   : str_format(TR("error %lld"), code);
}

const char *cuda_error_text(long long code)
{
    FOR_ROWS (CudaCode, row, cuda_codes)
        if (row->code == code)
            return describe(code, row->meaning);
    return describe(code, NULL);
}

const char *nvml_error_text(long long code)
{
    FOR_ROWS (NvmlCode, row, nvml_codes)
        if (row->code == code)
            return describe(code, row->meaning);
    return describe(code, NULL);
}
