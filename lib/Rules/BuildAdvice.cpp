#include "Rules/BuildAdvice.h"

#include "Rules/Wording.h"
#include "Shell/Script.h"
#include "Support/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

/// Those that compile \p Modules; empty unless CMake compiles them all.
std::vector<StringRef> cmakeTargetsOf(ArrayRef<const Module *> Modules) {
  llvm::SmallSetVector<StringRef, 2> Targets;
  for (const Module *M : Modules)
    Targets.insert(M->Build.CMakeTarget);
  if (Targets.contains(""))
    return {};
  return {Targets.begin(), Targets.end()};
}

/// That module goes by variables, not properties, and names its objects so.
bool usesFindCuda(ArrayRef<const Module *> Modules) {
  return llvm::any_of(Modules, [](const Module *M) {
    return StringRef(M->Build.Object)
        .contains("/" + M->Build.CMakeTarget + "_generated_");
  });
}

constexpr StringLiteral ForFindCuda =
    "; in CMakeLists.txt, before the cuda_add_ commands:\n";

bool isSpellingOf(StringRef Flag, StringRef Word) {
  StringRef Option = Flag.split('=').first.ltrim('-');
  StringRef Other = Word.split('=').first;
  return Other.consume_front("-") &&
         (Other.ltrim('-') == Option ||
          (Option == "rdc" && Other == "-relocatable-device-code"));
}

/// \p Flag takes the place of any other value for it.
std::string withFlag(const Unit &U, StringRef Flag) {
  std::string Line = U.Nvcc.Program + " " + Flag.str();
  bool IsValue = false;
  for (StringRef Word : llvm::split(U.Nvcc.Arguments, ' '))
    if (isSpellingOf(Flag, Word))
      IsValue = !Word.contains('=');
    else if (!std::exchange(IsValue, false))
      Line += (" " + Word).str();
  return inFolder(U.Directory, Line);
}

std::string nvccLines(ArrayRef<const Module *> Modules, StringRef Flag) {
  std::vector<std::string> Lines;
  for (const Module *M : Modules)
    if (std::string Line = withFlag(M->Build, Flag);
        !M->Build.Nvcc.Program.empty() && !llvm::is_contained(Lines, Line))
      Lines.push_back(Line);
  return Lines.empty() ? "" : ":\n" + llvm::join(Lines, "\n");
}

} // namespace

std::string linesWithFlag(ArrayRef<const Module *> Modules, StringRef Flag,
                          bool SharesRuntime) {
  std::vector<StringRef> Targets = cmakeTargetsOf(Modules);
  if (Targets.empty())
    return nvccLines(Modules, Flag);
  if (usesFindCuda(Modules))
    return (ForFindCuda + "list(APPEND CUDA_NVCC_FLAGS " + Flag + ")").str();
  std::string Text = "; in CMakeLists.txt:";
  for (StringRef Target : Targets)
    Text += formatv("\ntarget_compile_options({0} PRIVATE "
                    "$<$<COMPILE_LANGUAGE:CUDA>:{1}>)",
                    Target, Flag);
  if (SharesRuntime)
    Text += "\nset_target_properties(" + llvm::join(Targets, " ") +
            " PROPERTIES CUDA_RUNTIME_LIBRARY Shared)";
  return Text;
}

std::string numberOf(GpuArch Arch) {
  return std::to_string(Arch.Number) +
         std::string(Arch.Suffix != 0, Arch.Suffix);
}

std::string gencodeFlag(GpuArch Arch) {
  return formatv("-gencode=arch=compute_{0},code=sm_{0}", numberOf(Arch));
}

std::string archProperty(StringRef CMakeTarget, GpuArch Arch) {
  return formatv(
      "set_property(TARGET {0} APPEND PROPERTY CUDA_ARCHITECTURES {1})",
      CMakeTarget, numberOf(Arch));
}

std::string inFolder(StringRef Directory, const Twine &Command) {
  std::string Folder = displayPath(Directory);
  return (Folder == "." ? "" : "cd " + joinForShell(Folder) + " && ") +
         Command.str();
}

std::string adviseArch(const Module &M, GpuArch Arch) {
  const Unit &U = M.Build;
  std::string Text = "compile " + quoted(M) + " for that architecture too";
  std::string Flag = gencodeFlag(Arch);
  if (U.CMakeTarget.empty())
    return Text + ":\n" +
           inFolder(U.Directory,
                    U.Nvcc.Program + " " + Flag + " " + U.Nvcc.Arguments);
  if (usesFindCuda(&M))
    return Text + linesWithFlag(&M, Flag);
  return Text + "; in CMakeLists.txt:\n" + archProperty(U.CMakeTarget, Arch);
}

std::string adviseRdc(ArrayRef<const Module *> Modules) {
  std::string Text = "compile " + quotedList(Modules);
  std::vector<StringRef> Targets = cmakeTargetsOf(Modules);
  if (Targets.empty() &&
      llvm::none_of(Modules, [](const Module *M) { return M->Build.ByNvcc; }))
    return Text + " with -fgpu-rdc, and link with clang++ --offload-link";
  if (Targets.empty())
    return Text + " with -rdc=true, and link with nvcc" +
           nvccLines(Modules, "-rdc=true");
  Text += " with relocatable device code";
  if (usesFindCuda(Modules))
    return Text + ForFindCuda.str() + "set(CUDA_SEPARABLE_COMPILATION ON)";
  return Text + "; in CMakeLists.txt:\nset_target_properties(" +
         llvm::join(Targets, " ") +
         " PROPERTIES CUDA_SEPARABLE_COMPILATION ON)";
}

} // namespace culint
