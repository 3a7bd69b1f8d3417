# Writes OUTPUT, a C file that holds the files of FOLDER that the file LIST names.

file(READ ${LIST} paths)
string(STRIP "${paths}" paths)
list(LENGTH paths count)

set(rows "")
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND rows "    {\"${path}\", \"${bytes}\", 0},\n")
endforeach()

file(WRITE ${OUTPUT} "/* Generated from config/. */
#include \"files/folder.h\"

static const struct lw_memory_file files[] = {
${rows}    {0},
};

const struct lw_folder lw_folder_defaults = {.files = files, .file_count = ${count}};
")
