#include "Facts/Encoding.h"
#include "Facts/OwnFunctions.h"
#include "Frontend/CompilerMacros.h"
#include "Frontend/Dialect.h"
#include "Frontend/Frontend.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace culint {
namespace {

using Arguments = std::vector<std::string>;

void define(Arguments &Into, const Twine &Macro) {
  Into.push_back(("-D" + Macro).str());
}

/// The macros that `nvcc --dryrun` shows for any source.
void addNvccMacros(const Unit &U, Arguments &Into) {
  define(Into, "__NVCC__");
  for (StringRef Prefix : {"__CUDACC_VER_", "__CUDA_API_VER_"}) {
    define(Into, Prefix + "MAJOR__=" + Twine(U.Cuda.major()));
    define(Into, Prefix + "MINOR__=" + Twine(U.Cuda.minor()));
  }
  define(Into, "__CUDACC_VER_BUILD__=0");
  define(Into, "__NVCC_DIAG_PRAGMA_SUPPORT__=1");
  if (U.Cuda.Version >= 12080)
    define(Into, "__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
}

void addArchList(const Unit &U, Arguments &Into) {
  std::vector<std::string> Archs;
  for (GpuArch Arch : U.Archs)
    Archs.push_back(std::to_string(Arch.Number * 10));
  define(Into, "__CUDA_ARCH_LIST__=" + llvm::join(Archs, ","));
}

void addCudaMode(const Unit &U, const ViewSpec &Spec, Arguments &Into) {
  // Clang's own wrappers of the standard headers assume its own dialect.
  llvm::append_values(Into, "-xcuda", "--cuda-host-only", "-nocudainc",
                      "-nocudalib", "--cuda-path=/culint-builtin", "-fgpu-rdc",
                      "-nobuiltininc", ("-idirafter" + clangHeaders()).str(),
                      // From 9.2 on, <<<>>> calls __cudaPushCallConfiguration.
                      "-Xclang", "-target-sdk-version=12.0");
  if (Spec.Prefix.File.empty())
    Into.push_back(("-include" + PreludePath).str());
  // nvcc takes `typeof` in device code under every standard.
  Into.emplace_back("-fgnu-keywords");
  define(Into, "__CUDACC__");
  define(Into, "__NV_NO_HOST_COMPILER_CHECK");
  // Code for both compilers tells them apart by these.
  if (U.ByNvcc)
    Into.emplace_back("-U__CUDA__");
  if (U.ByNvcc || !U.Relocatable)
    Into.emplace_back("-U__CLANG_RDC__");
  if (U.ByNvcc && U.Relocatable)
    define(Into, "__CUDACC_RDC__");
  if (U.ExtensibleWholeProgram)
    define(Into, "__CUDACC_EWP__");
  if (U.DeviceDebug)
    define(Into, "__CUDACC_DEBUG__");
  if (Spec.ForOldCode)
    define(Into, "__CULINT_OLD_CODE__");
  if (!Spec.Arch)
    return;
  std::string Value = std::to_string(Spec.Arch->Number * 10);
  define(Into, "__CUDA_ARCH__=" + Value);
  define(Into, "CUDA_DOUBLE_MATH_FUNCTIONS");
  if (Spec.Arch->Suffix == 'a')
    define(Into, "__CUDA_ARCH_FEAT_SM" + Twine(Spec.Arch->Number) + "_ALL");
  if (!Spec.Arch->Suffix || U.Cuda.Version < 12090)
    return;
  define(Into, "__CUDA_ARCH_FAMILY_SPECIFIC__=" + Value);
  if (Spec.Arch->Suffix == 'a')
    define(Into, "__CUDA_ARCH_SPECIFIC__=" + Value);
}

/// They come last, whether or not the build names them there: units that differ
/// only in that share their precompiled headers.
void addToolkitFolders(const Toolkit &Cuda, Arguments &Into) {
  std::string Main = "-isystem" + Cuda.IncludeDir, Cccl = Main + "/cccl";
  for (const std::string &Folder : {Cccl, Main})
    if (auto Last = llvm::find_if(
            llvm::reverse(Into),
            [](StringRef Flag) { return Flag.starts_with("-isystem"); });
        Last != Into.rend() && *Last == Folder)
      Into.erase(std::prev(Last.base()));
  // Out of its usual place, /usr/include breaks libstdc++'s #include_next.
  if (Cuda.IncludeDir != "/usr/include")
    Into.push_back(Main);
  Into.push_back(Cccl);
}

std::string standardFor(const Unit &U, const ViewSpec &Spec) {
  StringRef Year = StringRef(U.Standard).split("++").second;
  if (U.Lang == Language::C)
    return U.Standard.empty() ? "gnu17" : U.Standard;
  bool IsAncient = Year == "98" || Year == "03";
  if (Year.empty() ||
      (Spec.ForOldCode && (IsAncient || Year == "11" || Year == "14")))
    return "gnu++17";
  // The toolkit's headers need C++11.
  if (IsAncient && U.isCuda())
    return "gnu++11";
  return U.Standard;
}

/// A copy of a unit may have another source, to which the link does not lead.
const std::string &mainFileOf(const Unit &U) {
  return !U.SourceLink.empty() && resolvePath("/", U.SourceLink) == U.Source
             ? U.SourceLink
             : U.Source;
}

std::string findGccHeaders() {
  llvm::Triple Host(llvm::sys::getProcessTriple());
  std::string Newest;
  for (StringRef Vendor : {"-linux-gnu", "-pc-linux-gnu", "-redhat-linux"}) {
    std::error_code Failed;
    for (llvm::sys::fs::directory_iterator
             It("/usr/lib/gcc/" + Host.getArchName() + Vendor, Failed),
         End;
         !Failed && It != End; It.increment(Failed))
      if (StringRef(It->path()).compare_numeric(Newest) > 0 &&
          llvm::sys::fs::exists(It->path() + "/include/stddef.h"))
        Newest = It->path();
  }
  return Newest + "/include";
}

/// The copy that is bundled with this program, or else the one it was built
/// with.
const std::string &clangResources() {
  static const std::string Folder = [] {
    std::string Program = llvm::sys::fs::getMainExecutable("", nullptr);
    std::string Bundled = resolvePath(llvm::sys::path::parent_path(Program),
                                      "../lib/culint/clang");
    return llvm::sys::fs::exists(Bundled) ? Bundled : CULINT_CLANG_RESOURCE_DIR;
  }();
  return Folder;
}

} // namespace

StringRef clangHeaders() {
  static const std::string Folder = clangResources() + "/include";
  return Folder;
}

StringRef gccHeaders() {
  static const std::string Folder = findGccHeaders();
  return Folder;
}

std::vector<std::string> clangArguments(const Unit &U, const ViewSpec &Spec) {
  Arguments Result = {"/usr/bin/clang",         "--no-default-config",
                      "-fsyntax-only",          "-resource-dir",
                      clangResources(),         "-Wno-everything",
                      "-ferror-limit=0",        "-fno-spell-checking",
                      "-fno-caret-diagnostics", "-fconstexpr-steps=33554432",
                      "-fbracket-depth=2048",   "-std=" + standardFor(U, Spec)};
  if (U.isCuda())
    addCudaMode(U, Spec, Result);
  else
    Result.emplace_back(U.Lang == Language::C ? "-xc" : "-xc++");
  if (U.ByNvcc)
    addNvccMacros(U, Result);
  if (U.ByNvcc || U.isCuda())
    addArchList(U, Result);
  llvm::append_range(Result, compilerMacroArguments(U.GccVersion));
  for (StringRef Flag : U.Flags)
    // As respellForClang does for a macro that a file defines so.
    Result.emplace_back(Flag.starts_with("-D") && U.isCuda()
                            ? Flag.split("#pragma").first
                            : Flag);
  if (U.Cuda.Version)
    addToolkitFolders(U.Cuda, Result);
  llvm::append_values(Result, ("-idirafter" + gccHeaders()).str(), "--",
                      mainFileOf(U));
  return Result;
}

std::vector<std::string> parseSettings(const Unit &U) {
  Arguments Result = clangArguments(U, {});
  // Old code is read with another standard, and each architecture on its own.
  Result.push_back(U.Standard);
  for (GpuArch Arch : U.Archs)
    Result.emplace_back(1, Arch.Suffix ? Arch.Suffix : '-');
  for (const char *Variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Result.push_back(llvm::sys::Process::GetEnv(Variable).value_or(""));
  if (U.Own)
    Result.push_back(encode(*U.Own));
  return Result;
}

} // namespace culint
