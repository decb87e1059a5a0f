#include "Build/Toolkit.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

StringRef rootOf(StringRef Compiler) {
  return path::parent_path(path::parent_path(Compiler));
}

/// The nvcc that \p Program runs, if it is a script that names one.
std::string wrappedCompiler(StringRef Program) {
  auto Script = llvm::MemoryBuffer::getFile(Program, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!Script || !(*Script)->getBuffer().starts_with("#!"))
    return "";
  for (const Command &C : splitScript((*Script)->getBuffer(), "/"))
    for (StringRef Word : C.Arguments)
      if (Word.starts_with("/") && Word.ends_with("/nvcc"))
        return resolvePath("/", Word);
  return "";
}

} // namespace

Toolkit ToolkitFinder::withHeadersIn(StringRef IncludeDir) {
  auto [It, IsNew] = ByIncludeDir.try_emplace(IncludeDir);
  if (!IsNew)
    return It->second;
  if (auto Header =
          llvm::MemoryBuffer::getFile(IncludeDir + "/cuda_runtime_api.h")) {
    StringRef Version =
        (*Header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
    if (!Version.consumeInteger(10, It->second.Version))
      It->second.IncludeDir = resolvePath("/", IncludeDir);
  }
  return It->second;
}

Toolkit ToolkitFinder::under(StringRef Root) {
  auto [It, IsNew] = ByRoot.try_emplace(Root);
  if (IsNew)
    for (StringRef Headers :
         {"/targets/x86_64-linux/include", "/targets/sbsa-linux/include",
          "/targets/aarch64-linux/include", "/include"})
      if (!It->second.Version)
        It->second = withHeadersIn((Root + Headers).str());
  return It->second;
}

Toolkit ToolkitFinder::ofCompiler(StringRef Program, StringRef Directory) {
  llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Program);
  if (!Path)
    return {};
  std::string Compiler = resolvePath(Directory, *Path);
  if (Toolkit Beside = under(rootOf(Compiler)); Beside.Version)
    return Beside;
  std::string Wrapped = wrappedCompiler(Compiler);
  return Wrapped.empty() ? Toolkit() : under(rootOf(Wrapped));
}

Expected<ToolkitFinder::Match> ToolkitFinder::find(const Invocation &I) {
  if (!CudaPath.empty()) {
    if (Toolkit Given = under(resolvePath(currentDirectory(), CudaPath));
        Given.Version)
      return Match{Given};
    return makeError("no CUDA Toolkit in '" + CudaPath +
                     "': it has no include/cuda_runtime_api.h");
  }
  Toolkit Found;
  if (I.Common.ByNvcc)
    Found = ofCompiler(I.Program, I.Directory);
  else if (!I.CudaPath.empty())
    Found = under(I.CudaPath);
  if (Found.Version)
    return Match{Found};

  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    if (auto Root = llvm::sys::Process::GetEnv(Variable);
        Root && !Found.Version)
      Found = under(*Root);
  if (!Found.Version)
    Found = ofCompiler("nvcc", I.Directory);
  for (StringRef Root : {"/usr/local/cuda", "/opt/cuda"})
    if (!Found.Version)
      Found = under(Root);
  if (!Found.Version)
    return makeError("no CUDA Toolkit: its headers are not beside '" +
                     I.Program +
                     "', under $CUDA_HOME or in /usr/local/cuda; install one, "
                     "or name its folder with --cuda-path");
  bool IsStandIn = I.Common.ByNvcc && StringRef(I.Program).contains('/');
  if (IsStandIn)
    Notes.push_back(formatv("no CUDA Toolkit is beside '{0}'; using the "
                            "headers of CUDA {1}.{2} in '{3}'",
                            I.Program, Found.major(), Found.minor(),
                            Found.IncludeDir));
  return Match{Found, IsStandIn};
}

unsigned oldestArch(const Toolkit &Cuda) {
  if (Cuda.major() >= 13)
    return 75;
  return Cuda.major() == 12 ? 50 : 35;
}

unsigned defaultArch(const Toolkit &Cuda) {
  return Cuda.major() >= 13 ? 75 : 52;
}

} // namespace culint
