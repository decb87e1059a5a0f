#include "Build/Toolkit.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

/// From the first `CUDART_VERSION` that compiles for it to the first that does
/// not.
struct ArchSupport {
  unsigned Number;
  unsigned Since = 0, Until = UINT_MAX;
};

constexpr ArchSupport Archs[] = {
    {35, 0, 12000},      {37, 0, 12000}, {50, 0, 13000},
    {52, 0, 13000},      {53, 0, 13000}, {60, 0, 13000},
    {61, 0, 13000},      {62, 0, 13000}, {70, 0, 13000},
    {72, 0, 13000},      {75},           {80, 11000},
    {86, 11010},         {87, 11040},    {88, 13000},
    {89, 11080},         {90, 11080},    {100, 12080},
    {101, 12080, 13000}, {103, 12090},   {110, 13000},
    {120, 12080},        {121, 12090}};

/// The build's GPU is not known. This one lacks nothing that code uses without
/// a test, and code for later ones is seldom meant to be compiled.
constexpr unsigned LikelyNativeArch = 90;

std::vector<GpuArch> allArchs(const Toolkit &Cuda) {
  std::vector<GpuArch> Result;
  for (const ArchSupport &Each : Archs)
    if (Each.Since <= Cuda.Version && Cuda.Version < Each.Until)
      Result.push_back({Each.Number, 0});
  return Result;
}

StringRef rootOf(StringRef Compiler) {
  return path::parent_path(path::parent_path(Compiler));
}

/// A link named \p Name that leads to ccache or the like, \p Cache, runs the
/// first program of that name on the PATH that is something else.
std::string maskedCompiler(StringRef Name, const std::string &Cache) {
  std::string List = llvm::sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Folder : llvm::split(List, ':'))
    if (std::string Each = resolvePath("/", Folder + "/" + Name);
        Each != Cache && llvm::sys::fs::can_execute(Each))
      return Each;
  return Cache;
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
  auto [It, IsNew] = ByCompiler.try_emplace((Program + "\n" + Directory).str());
  Toolkit &Found = It->second;
  if (!IsNew)
    return Found;
  llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Program);
  if (!Path)
    return Found;
  std::string Compiler = resolvePath(Directory, *Path);
  if (path::filename(Compiler) != path::filename(*Path) &&
      !under(rootOf(Compiler)).Version)
    Compiler = maskedCompiler(path::filename(*Path), Compiler);
  Found = under(rootOf(Compiler));
  if (!Found.Version)
    if (std::string Wrapped = wrappedCompiler(Compiler); !Wrapped.empty())
      Found = under(rootOf(Wrapped));
  return Found;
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
  return allArchs(Cuda).front().Number;
}

unsigned defaultArch(const Toolkit &Cuda) {
  return Cuda.major() >= 13 ? 75 : 52;
}

std::vector<GpuArch> archsOf(const Invocation &I, const Toolkit &Cuda) {
  std::vector<GpuArch> Result = I.Common.Archs;
  std::vector<GpuArch> All = allArchs(Cuda);
  if (I.ArchGroup == "native")
    Result.push_back({std::min(LikelyNativeArch, All.back().Number), 0});
  else if (!I.ArchGroup.empty())
    llvm::copy_if(All, std::back_inserter(Result), [&](GpuArch Arch) {
      return I.ArchGroup == "all" || Arch.Number % 10 == 0 || Arch == All[0];
    });
  llvm::sort(Result);
  Result.erase(llvm::unique(Result), Result.end());
  return Result;
}

} // namespace culint
