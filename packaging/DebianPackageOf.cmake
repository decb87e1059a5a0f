# Sets `result` to the Debian package that holds `path`, or to nothing.
function(debian_package_of path result)
  get_filename_component(file "${path}" REALPATH)
  # dpkg knows some files of /usr/lib under /lib.
  string(REGEX REPLACE "^/usr" "*" pattern "${file}")
  execute_process(COMMAND dpkg-query --search "${pattern}"
    OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  set(${result} "${package}" PARENT_SCOPE)
endfunction()
