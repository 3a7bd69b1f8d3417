# What `cmake --install` puts in place, and the Debian package that CPack makes of it.

set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS lootworks lootworks-desk)
file(GLOB mains ${PROJECT_SOURCE_DIR}/workers/*/main.c)
foreach(main IN LISTS mains)
  string(REGEX REPLACE ".*/([^/]+)/main\\.c" "\\1" worker ${main})
  install(TARGETS lootworks-${worker})
endforeach()

# lw_install_output(FILE FOLDER ARGUMENT...): installs what the CLI prints for those arguments.
function(lw_install_output file folder)
  set(path ${PROJECT_BINARY_DIR}/manuals/${file})
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/manuals\")
    execute_process(COMMAND \"$<TARGET_FILE:lootworks>\" ${ARGN}
                    OUTPUT_FILE \"${path}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${path} DESTINATION ${folder})
endfunction()
lw_install_output(lootworks.1 ${CMAKE_INSTALL_MANDIR}/man1 "manual man")
lw_install_output(lootworks ${data}/bash-completion/completions "completion bash")
lw_install_output(_lootworks ${data}/zsh/vendor-completions "completion zsh")
lw_install_output(lootworks.fish ${data}/fish/vendor_completions.d "completion fish")

install(DIRECTORY config proto deploy/monitoring DESTINATION ${data}/lootworks
        PATTERN CMakeLists.txt EXCLUDE PATTERN *.cmake EXCLUDE)
install(FILES tools/desk/openapi.yaml DESTINATION ${data}/lootworks)
install(DIRECTORY deploy/kafka deploy/lib DESTINATION ${data}/lootworks/deploy)
install(PROGRAMS deploy/demo deploy/local DESTINATION ${data}/lootworks/deploy)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES deploy/systemd/lootworks@.service DESTINATION lib/systemd/system)
install(FILES deploy/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME lootworks.conf)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lootworks project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Worker cluster for a Minecraft network's valuable mechanics")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Seven workers on Kafka and Redis, the desk, and the lootworks command.")
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "redis-server, default-jre-headless, maven, prometheus")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/deploy/debian/postinst
                                       ${PROJECT_SOURCE_DIR}/deploy/debian/prerm)
include(CPack)
