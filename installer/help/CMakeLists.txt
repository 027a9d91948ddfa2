add_executable(make_help main.c man.c slots.c scripts.c)
target_link_libraries(make_help PRIVATE core)

# The man page is dated by SOURCE_DATE_EPOCH, else by the last commit, else by today.
if(NOT DEFINED ENV{SOURCE_DATE_EPOCH})
    execute_process(COMMAND git log -1 --format=%cd --date=short ERROR_QUIET
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE date OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT date)
    string(TIMESTAMP date %Y-%m-%d UTC)
endif()

set(kinds man bash zsh fish powershell)
set(names wslcuda.1 wslcuda.bash wslcuda.zsh wslcuda.fish wslcuda.ps1)
foreach(kind IN LISTS kinds)
    list(POP_FRONT names name)
    set(template "${CMAKE_CURRENT_SOURCE_DIR}/templates/${name}.in")
    add_custom_command(OUTPUT ${name}
        COMMAND make_help ${kind} "${template}" ${name} ${date}
        DEPENDS make_help "${template}" VERBATIM)
    list(APPEND files ${name})
endforeach()
add_custom_target(help_files ALL DEPENDS ${files})
