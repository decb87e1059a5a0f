#include "Build/HostCompiler.h"

#include "Build/MpiWrapper.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

namespace culint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringLiteral SystemRoot = "/usr";

/// One version of GCC, in `Root/lib/gcc/Target/Version`.
struct Gcc {
  std::string Root, Folder;

  StringRef version() const { return path::filename(Folder); }
  StringRef target() const { return path::filename(path::parent_path(Folder)); }

  /// The graphics driver's package brings a newer GCC for C alone.
  bool hasCxxHeaders() const {
    return fs::exists(Folder + "/include/c++") ||
           fs::exists(Root + "/include/c++/" + version()) ||
           fs::exists(Root + "/" + target() + "/include/c++/" + version());
  }
};

/// Those for this machine's processor, newest first.
std::vector<Gcc> installedUnder(StringRef Root) {
  std::string Triple = llvm::sys::getProcessTriple();
  std::vector<Gcc> Found;
  for (std::string &Folder :
       filesMatching((Root + "/lib*/gcc/" + StringRef(Triple).split('-').first +
                      "-*linux*/[0-9]*")
                         .str()))
    if (fs::exists(Folder + "/crtbegin.o"))
      Found.push_back({Root.str(), std::move(Folder)});
  llvm::sort(Found, [](const Gcc &A, const Gcc &B) {
    return A.version().compare_numeric(B.version()) > 0;
  });
  return Found;
}

/// Where versions share a root, the name of \p Compiler ends in its own.
std::optional<Gcc> gccOf(StringRef Compiler, StringRef Root) {
  std::vector<Gcc> Usable = installedUnder(Root);
  llvm::erase_if(Usable, [](const Gcc &Each) { return !Each.hasCxxHeaders(); });
  if (Usable.empty())
    return std::nullopt;
  auto Named = llvm::find_if(Usable, [&](const Gcc &Each) {
    return Each.version().split('.').first == Compiler.rsplit('-').second;
  });
  return Named == Usable.end() ? Usable.front() : *Named;
}

/// nvcc, and wrappers such as mpicxx, nearly always run GCC.
bool mayBeGcc(StringRef Program) {
  StringRef File = path::filename(Program);
  return !File.contains("clang") && !File.starts_with("ic") &&
         !File.starts_with("nvc") && !File.starts_with("pgc");
}

HostCompiler identify(StringRef Program, StringRef Compiler) {
  std::optional<Gcc> Chosen =
      gccOf(Compiler, path::parent_path(path::parent_path(Compiler)));
  if (!Chosen)
    Chosen = gccOf("", SystemRoot);
  if (!Chosen)
    return {};
  HostCompiler Found;
  if (mayBeGcc(Program) && mayBeGcc(Compiler))
    Found.GccVersion =
        Chosen->version().take_until([](char C) { return C == '-'; });
  if (Chosen->Root == SystemRoot &&
      Chosen->Folder == installedUnder(SystemRoot)[0].Folder)
    return Found;
  Found.Flags = {"--gcc-install-dir=" + Chosen->Folder,
                 "-idirafter" + Chosen->Folder + "/include"};
  // Conda's compilers bring their own C library.
  if (std::string Sysroot =
          (Chosen->Root + "/" + Chosen->target() + "/sysroot").str();
      fs::exists(Sysroot + "/usr/include"))
    Found.Flags.push_back("--sysroot=" + Sysroot);
  return Found;
}

} // namespace

const HostCompiler &HostCompilerFinder::find(const Invocation &I) {
  std::string Program = I.Program;
  if (I.Common.ByNvcc || !I.HostCompiler.empty())
    Program = I.HostCompiler.empty() ? "gcc" : I.HostCompiler;
  if (StringRef(Program).contains('/'))
    Program = resolvePath(I.Directory, Program);
  auto [It, IsNew] = ByProgram.try_emplace(Program);
  if (!IsNew)
    return It->second;
  if (StringRef(Program).contains('/') && fs::is_directory(Program))
    Program += "/gcc";
  llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Program);
  std::string Compiler = Path ? resolvePath(I.Directory, *Path) : "";
  HostCompiler &Found = It->second = identify(Program, Compiler);
  // A folder that the command itself names comes first.
  if (std::optional<std::string> Mpi = mpiHeadersOf(Program, Compiler))
    Found.Flags.push_back("-idirafter" + *Mpi);
  return Found;
}

} // namespace culint
