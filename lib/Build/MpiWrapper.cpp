#include "Build/MpiWrapper.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

namespace culint {

namespace path = llvm::sys::path;

std::optional<std::string> mpiHeadersOf(StringRef Program, StringRef File) {
  // The wrappers of Open MPI are all links to one program.
  StringRef Own = path::filename(File);
  bool IsOpenMpi = Own == "opal_wrapper";
  if (!IsOpenMpi &&
      (File.empty() || !path::filename(Program).starts_with("mpi")))
    return std::nullopt;
  std::string Root = path::parent_path(path::parent_path(File)).str();
  std::string Triple = llvm::sys::getProcessTriple();
  std::string Processor = StringRef(Triple).split('-').first.str();
  std::string Target = Processor + "-linux-gnu";
  // Debian has all kinds under /usr, with names such as mpicc.mpich.
  std::string Kind = IsOpenMpi ? "openmpi" : Own.rsplit('.').second.str();
  // Fedora has the wrappers in /usr/lib64/mpich/bin.
  std::string Outer = path::parent_path(path::parent_path(Root)).str();
  for (const std::string &Folder :
       {Root + "/include/" + Target + "/" + Kind,
        Root + "/lib/" + Target + "/" + Kind + "/include", Root + "/include",
        Outer + "/include/" + path::filename(Root).str() + "-" + Processor})
    if (llvm::sys::fs::exists(Folder + "/mpi.h"))
      return Folder;
  return std::nullopt;
}

} // namespace culint
