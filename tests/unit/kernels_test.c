#include "tests/unit/test.h"

#include "shared/base/version.h"
#include "shared/binary/fatbin.h"
#include "shared/binary/kernels.h"

#include <stdint.h>
#include <string.h>

/* With the longer headers of Blackwell, a payload, and the padding that a DLL has. */
static void add_container(Buffer *section, const char *targets)
{
    enum { HEADER_SIZE = 112, PAYLOAD_SIZE = 24, PTX_8_8 = 8 << 16 | 8 };
    StrList words = str_split(targets, " ");
    uint64_t header[] = {0x00100001BA55ED50, words.count * (HEADER_SIZE + PAYLOAD_SIZE)};
    buffer_add(section, header, sizeof header);
    FOR_EACH (const char *, word, words) {
        uint64_t entry[(HEADER_SIZE + PAYLOAD_SIZE) / sizeof(uint64_t)] = {0};
        uint64_t kind = str_starts(*word, "sm_") ? 2 : 1;
        entry[0] = (uint64_t)HEADER_SIZE << 32 | (str_starts(*word, "lto_") ? 8 : kind);
        entry[1] = PAYLOAD_SIZE;
        entry[3] = (uint64_t)version_part(str_behind(*word, "_"), 0) << 32 | PTX_8_8;
        entry[5] = (uint64_t)str_ends(*word, "a") << 20 | (uint64_t)str_ends(*word, "f") << 21;
        buffer_add(section, entry, sizeof entry);
    }
    buffer_add(section, &(uint64_t){0}, sizeof(uint64_t));
}

static bool read_bytes(void *file, void *data, size_t size, unsigned long long offset)
{
    const Bytes *bytes = file;
    if (offset + size > bytes->size)
        return false;
    memcpy(data, bytes->data + offset, size);
    return true;
}

/* As in "3 sm_80 sm_90|1 sm_120a": how many source files have those targets. */
static Bytes section_of(const char *description)
{
    Buffer section = {0};
    StrList groups = str_split(description, "|");
    FOR_EACH (const char *, group, groups)
        for (long long i = version_part(*group, 0); i > 0; i--)
            add_container(&section, str_behind(*group, " "));
    return buffer_bytes(&section);
}

static bool read_section(Bytes bytes, FatbinReach reach, KernelGroups *groups)
{
    return fatbin_read((Section){read_bytes, &bytes, 0, bytes.size}, reach, groups);
}

TEST(which_code_runs_on_which_gpu_and_driver)
{
    static const struct {
        const char *section;
        const char *driver_cuda;
        int sm;
        KernelFit fit;
    } rows[] = {
        {"1 sm_86", "13.0", 89, KERNELS_READY},
        {"1 sm_89", "13.0", 86, KERNELS_ABSENT},
        {"1 sm_100", "13.0", 120, KERNELS_ABSENT},
        {"1 sm_120a", "13.0", 120, KERNELS_READY},
        {"1 sm_120a compute_120a", "13.0", 121, KERNELS_ABSENT},
        {"1 sm_120f", "13.0", 121, KERNELS_READY},
        {"1 compute_100f", "13.0", 103, KERNELS_BY_PTX},
        {"1 compute_100f", "13.0", 120, KERNELS_ABSENT},
        {"1 sm_80 compute_80", "12.9", 120, KERNELS_BY_PTX},
        {"1 sm_80 compute_80", "12.8", 120, KERNELS_PTX_TOO_NEW},
        {"1 sm_80 compute_80", "12.0", 86, KERNELS_READY},
        {"1 compute_80", "", 86, KERNELS_BY_PTX},
        {"1 compute_120", "13.0", 89, KERNELS_ABSENT},
        {"1 lto_89", "13.0", 89, KERNELS_UNKNOWN},
        {"455 sm_80 sm_90|1 sm_120a", "13.0", 120, KERNELS_ABSENT},
        {"16 sm_100|1 sm_75", "13.0", 75, KERNELS_PARTLY},
        {"1 sm_52|9 sm_89", "13.0", 89, KERNELS_READY},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(rows[i].section);
        KernelGroups groups;
        EXPECT(read_section(section_of(rows[i].section), FATBIN_WHOLE, &groups));
        EXPECT_NUMBER(kernels_fit(groups, rows[i].sm, rows[i].driver_cuda), rows[i].fit);
    }
}

TEST(a_list_of_the_whole_build_ends_the_walk_early)
{
    Bytes section = section_of("99 compute_120 sm_120 sm_90 sm_75|1 sm_89");
    KernelGroups groups;
    EXPECT(read_section(section, FATBIN_WHOLE, &groups));
    EXPECT_TEXT(str_join(kernels_targets(groups), " "), "sm_75 sm_89 sm_90 sm_120 compute_120");
    EXPECT_TEXT(str_join(kernels_main_targets(groups), " "), "sm_75 sm_90 sm_120 compute_120");
    EXPECT_TEXT(kernels_ptx_cuda(groups), "12.9");
    EXPECT(read_section(section, FATBIN_UNTIL_CLEAR, &groups) && groups.count == 1);
    EXPECT(read_section(section_of("20 sm_100|20 sm_75"), FATBIN_UNTIL_CLEAR, &groups));
    EXPECT_NUMBER(groups.count, 2);
}

TEST(a_cut_container_gives_no_targets)
{
    Bytes whole = section_of("1 sm_80 sm_90");
    for (size_t size = 16; size < whole.size - 8; size++) {
        KernelGroups groups;
        EXPECT(!read_section(bytes_slice(whole, 0, size), FATBIN_WHOLE, &groups));
        EXPECT_NUMBER(groups.count, 0);
    }
}
