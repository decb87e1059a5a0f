# Sets `result` to the manylinux tag of the ELF files in ARGN. All other
# libraries are bundled, so the tag is the newest glibc that one of them needs.
function(platform_tag result)
  execute_process(COMMAND ${CPACK_WHEEL_OBJDUMP} --private-headers ${ARGN}
    OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  # Packed relocations came with glibc 2.36, under a name with no number.
  string(REPLACE GLIBC_ABI_DT_RELR GLIBC_2.36 headers "${headers}")
  string(REGEX MATCHALL "GLIBC_[0-9]+\\.[0-9]+" versions "${headers}")
  set(system linux)
  if(versions)
    list(SORT versions COMPARE NATURAL)
    list(GET versions -1 newest)
    string(REGEX REPLACE "GLIBC_(.*)\\." "manylinux_\\1_" system ${newest})
  endif()
  set(${result} ${system}_${CPACK_WHEEL_PROCESSOR} PARENT_SCOPE)
endfunction()
