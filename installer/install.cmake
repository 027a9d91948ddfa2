include(GNUInstallDirs)
install(TARGETS wslcuda RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
if(WSLCUDA_WINDOWS AND NOT WIN32)
    # A folder to copy to the Windows drive, where it outlives the distro. Windows needs both.
    install(PROGRAMS "${WSLCUDA_BIN}/wslcuda.exe" "$<TARGET_FILE:wslcuda>"
            DESTINATION "${CMAKE_INSTALL_DATADIR}/wslcuda/windows")
endif()

# Both libraries are linked in, and their licences ask to be passed on.
set(licences "${CMAKE_INSTALL_DOCDIR}/licences")
install(FILES "${inih_source}/LICENSE.txt" DESTINATION "${licences}" RENAME inih.txt)
install(FILES "${jansson_source}/../LICENSE" DESTINATION "${licences}" RENAME jansson.txt)
