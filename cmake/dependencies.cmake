# inih and Jansson, compiled from pinned source and linked statically.
if(WIN32 OR WSLCUDA_WINDOWS)
    set(for_windows --windows)
endif()
execute_process(COMMAND bash "${PROJECT_SOURCE_DIR}/scripts/fetch-deps" "${WSLCUDA_DEPS}" ${for_windows}
                RESULT_VARIABLE fetch_failed)
if(fetch_failed)
    message(FATAL_ERROR "The source of a library is not in ${WSLCUDA_DEPS}; see above.")
endif()

# Their assertions would carry the builder's folders into the programs.
set(without_folder "-ffile-prefix-map=${WSLCUDA_DEPS}/=")

set(inih_source "${WSLCUDA_DEPS}/inih-r59")
add_library(inih STATIC "${inih_source}/ini.c")
target_include_directories(inih SYSTEM PUBLIC "${inih_source}")
target_compile_options(inih PRIVATE "${without_folder}")
# A line may be as long as the largest file that is read, and indentation means nothing. inih knows
# no quotes, inside which it would see a comment, so it leaves a value's comment in.
target_compile_definitions(inih PUBLIC
    INI_HANDLER_LINENO=1 INI_CALL_HANDLER_ON_NEW_SECTION=1 INI_ALLOW_MULTILINE=0
    INI_ALLOW_INLINE_COMMENTS=0 INI_USE_STACK=0 INI_ALLOW_REALLOC=1 INI_MAX_LINE=67108864)

set(jansson_source "${WSLCUDA_DEPS}/jansson-2.14/src")
set(json_inline inline)
set(json_have_long_long 1)
set(json_have_localeconv 0)
set(json_have_atomic_builtins 0)
set(json_have_sync_builtins 0)
configure_file("${jansson_source}/jansson_config.h.in" jansson/jansson_config.h @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/jansson_private_config.h" jansson/jansson_private_config.h COPYONLY)
file(GLOB jansson_files "${jansson_source}/*.c")
add_library(jansson STATIC ${jansson_files})
target_include_directories(jansson SYSTEM PUBLIC "${jansson_source}" "${CMAKE_BINARY_DIR}/jansson")
target_compile_definitions(jansson PRIVATE HAVE_CONFIG_H)
target_compile_options(jansson PRIVATE -w "${without_folder}")
if(WSLCUDA_SANITIZE)
    # Its hash function reads whole words past the end of a key, on purpose.
    target_compile_options(jansson PRIVATE -fno-sanitize=all -DNO_MASKING_TRICK)
endif()
