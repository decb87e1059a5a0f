#include "Build/ToolCommands.h"

#include "Shell/Unknown.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;
using Action = Invocation::Action;
using Strings = std::vector<std::string>;

/// A makefile's message, such as `nvcc found`, does not.
bool worksOnCode(const Invocation &I) {
  return (!I.Output.empty() && !I.Inputs.empty()) ||
         llvm::any_of(I.Inputs, [](const Invocation::Input &In) {
           return In.Lang || isBinary(In.Name);
         });
}

/// bear also records the commands that nvcc runs: on its temporary files, and
/// on a host source, with the macros of its version.
bool isRunByNvcc(const Invocation &I) {
  bool HasItsMacros =
      !I.Common.ByNvcc && llvm::any_of(I.Common.Flags, [](StringRef Flag) {
        return Flag.starts_with("-D__CUDACC_VER_BUILD__=");
      });
  return llvm::any_of(I.Inputs, [&](const Invocation::Input &In) {
    StringRef Path = In.Name;
    return (HasItsMacros && In.Lang != Language::Cuda) ||
           path::filename(Path).starts_with("tmpxft_") ||
           Path.ends_with("/crt/link.stub") || Path.contains(".cudafe1.");
  });
}

std::string variable(const Command &C, StringRef Variable) {
  return shell::withoutUnknowns(
      lookupIn(C.Exported.get(), Variable).value_or(""));
}

/// A script chooses a toolkit by putting it first on its PATH.
std::string locate(const std::string &Program, const Command &C) {
  if (!C.Exported || !C.Exported->contains("PATH"))
    return Program;
  std::string List = variable(C, "PATH");
  SmallVector<StringRef> Folders;
  StringRef(List).split(Folders, ':');
  llvm::ErrorOr<std::string> Found =
      llvm::sys::findProgramByName(Program, Folders);
  return Found ? *Found : Program;
}

Error readNvcc(ArrayRef<std::string> Arguments, const Command &C,
               Invocation &Into) {
  Strings All = splitWords(variable(C, NvccVariables[0]));
  llvm::append_range(All, Arguments);
  llvm::append_range(All, splitWords(variable(C, NvccVariables[1])));
  Into.HostCompiler = variable(C, "NVCC_CCBIN");
  return readNvccOptions(All, Into);
}

/// The script takes a host compiler's command, and runs the nvcc of
/// `$CUDA_ROOT` or else of the PATH.
Error readNvccWrapper(ArrayRef<std::string> Arguments, const Command &C,
                      Invocation &Into) {
  std::string Host = variable(C, "NVCC_WRAPPER_DEFAULT_COMPILER");
  if (Host.empty())
    Host = "g++";
  if (llvm::is_contained(Arguments, "--host-only")) {
    Into.Program = Host;
    return readGnuOptions(Arguments, Into);
  }
  std::string Root = variable(C, "CUDA_ROOT");
  Into.Program = Root.empty() ? locate("nvcc", C) : Root + "/bin/nvcc";
  Strings ForNvcc = {"-ccbin", Host};
  while (!Arguments.empty()) {
    StringRef Word = Arguments.consume_front();
    if (Word == "-x")
      Arguments = Arguments.drop_front(!Arguments.empty());
    else if (Word.starts_with("-D"))
      ForNvcc.push_back(llvm::join(llvm::split(Word, ','), "\\,"));
    else if (Word != "-Werror")
      ForNvcc.push_back(Word.str());
  }
  if (Error E = readNvcc(ForNvcc, C, Into))
    return E;
  for (Invocation::Input &In : Into.Inputs)
    if (In.Lang == Language::Cxx)
      In.Lang = Language::Cuda;
  return Error::success();
}

/// They link device code themselves, and with `-cuda` read C++ as CUDA.
Error readHpc(ArrayRef<std::string> Arguments, Invocation &Into) {
  if (Error E = readGnuOptions(Arguments, Into))
    return E;
  Into.LinksDeviceCode = Into.Common.Relocatable = true;
  bool IsCuda = false;
  for (StringRef Word : Arguments) {
    IsCuda |= Word == "-cuda" || Word == "-Mcuda" || Word == "-stdpar" ||
              Word == "-stdpar=gpu";
    if (!Word.consume_front("-gpu="))
      continue;
    for (StringRef Setting : llvm::split(Word, ','))
      if (Setting.consume_front("cc") || Setting.consume_front("sm_"))
        Into.addArch(("sm_" + Setting).str());
      else if (Setting == "nordc")
        Into.Common.Relocatable = false;
  }
  for (Invocation::Input &In : Into.Inputs)
    if (IsCuda && In.Lang == Language::Cxx)
      In.Lang = Language::Cuda;
  return Error::success();
}

Error readOptions(Tool T, ArrayRef<std::string> Arguments, const Command &C,
                  Invocation &Into) {
  switch (T) {
  case Tool::Nvcc:
    return readNvcc(Arguments, C, Into);
  case Tool::NvccWrapper:
    return readNvccWrapper(Arguments, C, Into);
  case Tool::Hpc:
    return readHpc(Arguments, Into);
  case Tool::Archiver:
    return readArchiverOptions(Arguments, Into);
  case Tool::Linker:
    readLinkerOptions(Arguments, Into);
    return Error::success();
  default:
    return readGnuOptions(Arguments, Into);
  }
}

/// CMake ends Clang's device link by compiling the toolkit's stub.
bool endsClangDeviceLink(const Invocation &I) {
  return !I.Common.ByNvcc &&
         StringRef(I.Output).ends_with("/cmake_device_link.o");
}

} // namespace

Expected<Invocation> readToolCommand(Tool T, const Command &C,
                                     ArrayRef<std::string> Words) {
  Invocation I;
  std::string Spelled = Words.consume_front();
  I.Program = locate(Spelled, C);
  I.Directory = shell::withoutUnknowns(C.Directory);
  if (Error E = readOptions(T, Words, C, I))
    return E;
  I.Common.IsInDefaultBuild = C.IsInDefaultBuild;
  I.Common.CMakeTarget =
      C.CMakeTarget.empty() ? cmakeTargetOf(I.Output) : C.CMakeTarget;
  if (I.Common.CMakeTarget.empty())
    I.Spelled = {joinForShell(Spelled), joinForShell(Words)};
  if (I.Common.ByNvcc)
    I.Common.Nvcc = I.Spelled;
  if (I.KeepsFunctions)
    I.Common.InliningLevel = 0;
  I.IgnoresOrder |= T == Tool::Linker &&
                    (Spelled.ends_with("lld") || Spelled.ends_with("mold"));
  // GCC looks there after the folders of -L.
  if (I.Does == Action::Link && T != Tool::Linker)
    for (std::string List = variable(C, "LIBRARY_PATH");
         StringRef Folder : llvm::split(List, ':'))
      if (!Folder.empty())
        I.LibraryDirs.push_back(resolvePath(I.Directory, Folder));
  // A libtool library may be either kind, and an archive hides the least.
  if (StringRef(I.Output).ends_with(".la"))
    I.Does = Action::Archive;
  for (Invocation::Input &In : I.Inputs) {
    // Clang links device code in a link that compiles CUDA too.
    I.LinksDeviceCode |= !I.Common.ByNvcc && In.Lang == Language::Cuda;
    if (In.Lang == Language::C && I.ForcedLanguage != Language::C &&
        (T == Tool::Cxx || (T == Tool::Hpc && Spelled.ends_with("++"))))
      In.Lang = Language::Cxx;
  }
  if (endsClangDeviceLink(I)) {
    I.Does = Action::DeviceLink;
    I.Inputs.clear();
  }
  return I;
}

bool isStep(const Invocation &I) {
  return endsClangDeviceLink(I) ||
         (I.Does != Action::Ignore && worksOnCode(I) && !isRunByNvcc(I));
}

std::string cmakeTargetOf(StringRef Path) {
  StringRef Inside = Path.rsplit("CMakeFiles/").second.split('/').first;
  return Inside.consume_back(".dir") ? Inside.str() : "";
}

} // namespace culint
