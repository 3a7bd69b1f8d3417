# Script: compiles one .proto to C with short names, and writes proto/NAME.h for code to include.
#
# protobuf-c would call a message Lootworks__V1__Item. Compiling a copy without the package line
# gives Item, with the same bytes on the wire. proto/NAME.h adds LW_DESCRIPTOR_Item, for LW_NEW, and
# names each enum value as the .proto does. Each descriptor gets a packer: see lib/base/packer.h.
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

set(code_file ${OUT}/lootworks/v1/${NAME}.pb-c.c)
file(READ ${code_file} code)
string(REGEX REPLACE "\n(const ProtobufCMessageDescriptor ([a-z0-9_]+)__descriptor =)"
                     "\nLW_DEFINE_PACKER(\\2)\n\\1" code "${code}")
string(REGEX REPLACE "(\\(ProtobufCMessageInit\\) ([a-z0-9_]+)__init,[ \n]+NULL,NULL,)NULL"
                     "\\1(void *)\\2__put" code "${code}")
file(WRITE ${code_file} "#include \"base/packer.h\"\n${code}")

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
foreach(message IN LISTS messages)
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
