#include "shared/compat/archives.h"

#include "shared/data/archives.h"

StrList archive_labels(const char *product)
{
    StrList labels = {0};
    if (str_eq(product, "cuda")) {
        FOR_ROWS (CudaLabel, row, cuda_labels)
            strlist_add(&labels, row->label);
    } else if (str_eq(product, "cudnn")) {
        FOR_ROWS (CudnnLabel, row, cudnn_labels)
            strlist_add(&labels, row->label);
    } else {
        FOR_ROWS (NcclLabels, row, nccl_labels)
            FOR_EACH (const char *const, cuda, row->cuda)
                strlist_add(&labels, str_format("%s-cuda%s", row->version, *cuda));
    }
    return labels;
}

StrList toolkit_components(bool is_minimal)
{
    StrList names = {0};
    FOR_ROWS (CudaComponent, row, cuda_components)
        if (str_eq(row->group, "compiler") || (!is_minimal && str_eq(row->group, "libraries")))
            strlist_add(&names, row->name);
    return names;
}
