# zlib and its minizip for Windows: static, and only what reads a zip.
set(zlib_source "${WSLCUDA_DEPS}/zlib-1.3.1")
set(zlib_files adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c contrib/minizip/ioapi.c contrib/minizip/unzip.c)
list(TRANSFORM zlib_files PREPEND "${zlib_source}/")
add_library(minizip STATIC ${zlib_files})
target_include_directories(minizip SYSTEM PUBLIC "${zlib_source}" "${zlib_source}/contrib/minizip")
target_compile_options(minizip PRIVATE -w "${without_folder}")
target_compile_definitions(minizip PRIVATE NOUNCRYPT UNZ_BUFSIZE=262144)
