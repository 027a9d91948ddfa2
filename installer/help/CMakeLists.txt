add_executable(make_help main.c man.c slots.c scripts.c)
target_link_libraries(make_help PRIVATE core)

string(TIMESTAMP date %Y-%m-%d UTC)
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
