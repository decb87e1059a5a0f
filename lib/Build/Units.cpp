#include "Build/Units.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

bool isToolkitFolder(StringRef Dir, ToolkitFinder &Toolkits) {
  Dir.consume_back("/cccl");
  return Toolkits.withHeadersIn(Dir).Version != 0;
}

/// Such as /usr/local/cuda-12.4/include, on a machine that lacks it.
bool isAbsentToolkitFolder(StringRef Dir) {
  Dir.consume_back("/cccl");
  if (llvm::sys::fs::exists(Dir) || !Dir.consume_back("/include"))
    return false;
  StringRef Root = path::filename(Dir.split("/targets/").first);
  return Root.rtrim("-.0123456789") == "cuda";
}

/// Whether pip or conda has put \p Path where it is.
bool isInstalled(StringRef Path) {
  if (Path.contains("/site-packages/") || Path.contains("/dist-packages/"))
    return true;
  for (; Path.size() > 1; Path = path::parent_path(Path))
    if (path::filename(Path) == "include" &&
        llvm::sys::fs::exists(path::parent_path(Path) + "/conda-meta"))
      return true;
  return false;
}

/// Such as /usr/include/eigen3. The folders that the compiler searches by
/// itself must keep their order, and are system ones however they are named.
bool isOfSystemPackage(StringRef Dir) {
  if (Dir.consume_front("/usr/include/"))
    return !Dir.ends_with("-linux-gnu") && !Dir.contains("c++");
  return Dir.starts_with("/usr/lib/") && !Dir.contains("/gcc/");
}

/// setuptools names PyTorch's headers with -I, like the extension's own, and so
/// does pkg-config with a system package's.
void demoteInstalledFolders(Unit &U) {
  if (isInstalled(U.Source) || isOfSystemPackage(U.Source))
    return;
  for (std::string &Flag : U.Flags)
    if (StringRef Dir = Flag;
        Dir.consume_front("-I") && (isInstalled(Dir) || isOfSystemPackage(Dir)))
      Flag = "-isystem" + Dir.str();
}

/// Makes the toolkit's headers library code however the build names them, and
/// drops those that another toolkit must replace. Says whether it dropped any.
bool settleToolkitFolders(std::vector<std::string> &Flags,
                          ToolkitFinder &Toolkits) {
  std::vector<std::string> Given = std::exchange(Flags, {});
  for (const std::string &Flag : Given) {
    StringRef Dir = Flag;
    bool IsFolder = Dir.consume_front("-I") || Dir.consume_front("-isystem");
    if (IsFolder && isToolkitFolder(Dir, Toolkits)) {
      if (!Toolkits.isOverridden())
        Flags.push_back("-isystem" + Dir.str());
    } else if (!IsFolder || !isAbsentToolkitFolder(Dir)) {
      Flags.push_back(Flag);
    }
  }
  return Flags.size() != Given.size();
}

/// Such as mpicxx, which takes CUDA sources only where it runs nvcc.
bool mayWrapNvcc(const Invocation &I) {
  return !I.Common.ByNvcc && !path::filename(I.Program).contains("clang") &&
         I.CudaPath.empty() && I.Common.Archs.empty();
}

void applyDefaults(Unit &U, const Invocation &I, bool IsStandIn) {
  U.Archs = archsOf(I, U.Cuda);
  if (U.Archs.empty()) {
    U.Archs.push_back({defaultArch(U.Cuda), 0});
    U.Images = {{U.Archs[0]}, {U.Archs[0], /*IsPtx=*/true}};
  }
  if (!I.ArchGroup.empty() || !U.ByNvcc)
    U.Images.clear();
  if (!U.isCuda())
    return;
  if (mayWrapNvcc(I))
    llvm::append_values(
        U.Flags, "-D__NVCC__", "-U__CUDA__",
        "-D__CUDACC_VER_MAJOR__=" + std::to_string(U.Cuda.major()),
        "-D__CUDACC_VER_MINOR__=" + std::to_string(U.Cuda.minor()));
  // A command that this toolkit would refuse was written for an older one.
  bool IsCuda13 = U.ByNvcc && U.Cuda.major() >= 13 && !IsStandIn &&
                  U.Archs.front().Number >= oldestArch(U.Cuda);
  U.StaticTemplateStubs =
      !U.Relocatable && I.StaticTemplateStubs.value_or(IsCuda13);
  U.HiddenKernels = I.HiddenKernels.value_or(IsCuda13);
}

/// The folder that holds all of \p Units, and so, presumably, the project.
StringRef commonRoot(ArrayRef<Unit> Units) {
  StringRef Root = path::parent_path(Units.front().Source);
  for (const Unit &U : Units)
    while (!isUnder(U.Source, Root))
      Root = path::parent_path(Root);
  // Sources in src/ have their headers beside it, in include/.
  return path::filename(Root) == "src" ? path::parent_path(Root) : Root;
}

} // namespace

Expected<Unit> makeUnit(const Invocation &I, StringRef Source, Language Lang,
                        ToolkitFinder &Toolkits) {
  Unit U = I.Common;
  U.Source = resolvePath(I.Directory, Source);
  if (std::string Folder = resolvePath(I.Directory, path::parent_path(Source));
      Folder != path::parent_path(U.Source))
    U.SourceLink = Folder + "/" + path::filename(Source).str();
  U.Directory = I.Directory;
  U.Lang = Lang;
  U.IsLoadedModule = I.Does == Invocation::Action::CompileModule;
  if (StringRef(U.Standard).contains("++") == (Lang == Language::C))
    U.Standard.clear();
  bool LostToolkit = settleToolkitFolders(U.Flags, Toolkits);
  demoteInstalledFolders(U);
  if (!U.isCuda()) {
    U.Relocatable = false;
    llvm::erase_if(U.Flags, [&](StringRef Flag) {
      return U.ByNvcc && Flag.starts_with("-D__CUDACC_");
    });
    if (!U.ByNvcc && !LostToolkit)
      return U;
  }

  Expected<ToolkitFinder::Match> Match = Toolkits.find(I);
  if (!Match)
    return Match.takeError();
  U.Cuda = Match->Found;
  applyDefaults(U, I, Match->IsStandIn);
  return U;
}

void adoptOwnSystemHeaders(std::vector<Unit> &Units, ToolkitFinder &Toolkits) {
  StringRef Root = Units.empty() ? "/" : commonRoot(Units);
  if (Root == "/")
    return;
  for (Unit &U : Units) {
    std::vector<std::string> Own;
    llvm::erase_if(U.Flags, [&](StringRef Dir) {
      if (!Dir.consume_front("-isystem") || !isUnder(Dir, Root) ||
          isInstalled(Dir) || isToolkitFolder(Dir, Toolkits))
        return false;
      Own.push_back(("-I" + Dir).str());
      return true;
    });
    llvm::append_range(U.Flags, Own);
  }
}

} // namespace culint
