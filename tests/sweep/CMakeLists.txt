# wslcuda-faulty is the very program, with its calls to the system led through calls.c.
if(WIN32)
    set(calls "${CMAKE_CURRENT_SOURCE_DIR}/win/calls.c")
    set(import_prefix __imp_)
else()
    set(calls "${CMAKE_CURRENT_SOURCE_DIR}/calls.c")
    set(import_prefix "")
endif()

add_executable(wslcuda-faulty "${PROJECT_SOURCE_DIR}/${side}/main.c" faults.c "${calls}")
target_link_libraries(wslcuda-faulty PRIVATE core)
target_link_options(wslcuda-faulty PRIVATE $<$<BOOL:${WIN32}>:-municode>
    LINKER:--wrap=cli_main,--wrap=os_idle,--wrap=os_monotonic_ms)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${calls}")
file(STRINGS "${calls}" lines REGEX "^WRAP\\(")
string(REGEX MATCHALL "WRAP\\([A-Za-z0-9_]+" wrapped "${lines}")
list(TRANSFORM wrapped REPLACE "WRAP\\(" "LINKER:--wrap=${import_prefix}")
target_link_options(wslcuda-faulty PRIVATE ${wrapped})
