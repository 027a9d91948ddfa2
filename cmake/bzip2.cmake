# libbz2 for Windows, which unpacks micromamba: static, and without its file functions.
set(bzip2_source "${WSLCUDA_DEPS}/bzip2-1.0.8")
set(bzip2_files blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c)
list(TRANSFORM bzip2_files PREPEND "${bzip2_source}/")
add_library(bzip2 STATIC ${bzip2_files})
target_include_directories(bzip2 SYSTEM PUBLIC "${bzip2_source}")
target_compile_options(bzip2 PRIVATE -w "${without_folder}")
target_compile_definitions(bzip2 PUBLIC BZ_NO_STDIO)
