# Script: compiles one .proto to C with short names, and writes proto/NAME.h for code to include.
#
# protobuf-c would call a message Lootworks__V1__Item. Compiling a copy without the package line
# gives Item, with the same bytes on the wire. proto/NAME.h adds LW_DESCRIPTOR_Item, for LW_NEW, and
# names each enum value as the .proto does. proto/NAME.c, which is what gets compiled, includes
# protobuf-c's code unchanged and adds a packer for each message: see lib/base/packer.h.
#
# Takes PROTOC, SOURCE (the proto/ folder), OUT and NAME.

file(GLOB protos RELATIVE ${SOURCE} ${SOURCE}/lootworks/v1/*.proto)
foreach(proto IN LISTS protos)
  file(READ ${SOURCE}/${proto} text)
  string(REPLACE "package lootworks.v1;" "" text "${text}")
  file(WRITE ${OUT}/input/${NAME}/${proto} "${text}")
endforeach()
execute_process(COMMAND ${PROTOC} -I ${OUT}/input/${NAME} --c_out ${OUT} lootworks/v1/${NAME}.proto
                COMMAND_ERROR_IS_FATAL ANY)

set(header "/* Generated from ${NAME}.proto. */\n#pragma once\n")
string(APPEND header "#include \"lootworks/v1/${NAME}.pb-c.h\"\n")

file(READ ${OUT}/lootworks/v1/${NAME}.pb-c.h generated)
set(import_pattern "lootworks/v1/([a-z_]+)\\.pb-c\\.h")
set(message_pattern "([a-z0-9_]+)__init[ \n]+\\(([A-Za-z0-9_]+) ")
set(value_pattern "\n  ([A-Z0-9_]+__([A-Z0-9_]+)) = ")

string(REGEX MATCHALL "${import_pattern}" imports "${generated}")
foreach(import IN LISTS imports)
  string(REGEX REPLACE "${import_pattern}" "#include \"proto/\\1.h\"\n" line "${import}")
  string(APPEND header "${line}")
endforeach()

string(REGEX MATCHALL "${message_pattern}" messages "${generated}")
set(packers "")
set(entries "")
foreach(message IN LISTS messages)
  string(REGEX MATCH "${message_pattern}" match "${message}")
  string(APPEND packers "LW_DEFINE_PACKER(${CMAKE_MATCH_1})\n")
  string(APPEND entries "    LW_ADD_PACKER(${CMAKE_MATCH_1});\n")
  string(REGEX REPLACE "${message_pattern}" "#define LW_DESCRIPTOR_\\2 \\1__descriptor\n" line
                       "${message}")
  string(APPEND header "${line}")
endforeach()

string(REGEX MATCHALL "${value_pattern}" values "${generated}")
file(READ ${SOURCE}/lootworks/v1/${NAME}.proto text)
foreach(value IN LISTS values)
  string(REGEX MATCH "${value_pattern}" value "${value}")
  set(long ${CMAKE_MATCH_1})
  set(short ${CMAKE_MATCH_2})
  if(text MATCHES " ${short} = ")
    string(APPEND header "#define ${short} ${long}\n")
  endif()
endforeach()

file(WRITE ${OUT}/proto/${NAME}.h "${header}")
file(WRITE ${OUT}/proto/${NAME}.c
     "/* Generated from ${NAME}.proto. */\n#include \"base/packer.h\"\n"
     "#include \"lootworks/v1/${NAME}.pb-c.c\"\n\n${packers}\n"
     "__attribute__((constructor)) static void add_packers(void)\n{\n${entries}}\n")
