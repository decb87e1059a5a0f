#include "Probe/Toolchain.h"

#include "Probe/Process.h"
#include "Probe/Reproducer.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace culint::probe {
namespace {

constexpr std::chrono::seconds QueryLimit{60};

/// Steps run in other folders. Links are left as they are, since ccache goes
/// by the name it is called under.
std::string fromAnywhere(StringRef Program) {
  SmallString<256> Path = Program;
  if (Program.contains('/'))
    llvm::sys::path::make_absolute(currentDirectory(), Path);
  return Path.str().str();
}

Expected<std::string> findNvcc(StringRef Given) {
  if (!Given.empty())
    return fromAnywhere(Given);
  if (llvm::ErrorOr<std::string> OnPath = llvm::sys::findProgramByName("nvcc"))
    return fromAnywhere(*OnPath);
  std::vector<std::string> Roots;
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    if (auto Root = llvm::sys::Process::GetEnv(Variable))
      Roots.push_back(*Root);
  llvm::append_values(Roots, "/usr/local/cuda", "/opt/cuda");
  for (const std::string &Root : Roots)
    if (llvm::sys::fs::can_execute(Root + "/bin/nvcc"))
      return fromAnywhere(Root + "/bin/nvcc");
  return makeError("no nvcc on the PATH, under $CUDA_HOME or in "
                   "/usr/local/cuda; probes need the CUDA Toolkit");
}

Expected<std::string> ask(std::vector<std::string> Program,
                          ArrayRef<std::string> Question) {
  std::string Shown = llvm::join(Program, " ");
  llvm::append_range(Program, Question);
  Expected<Completion> Answer =
      execute({currentDirectory(), std::move(Program)}, QueryLimit);
  if (!Answer)
    return Answer.takeError();
  if (Answer->succeeded())
    return std::move(Answer->Output);
  StringRef Said = StringRef(Answer->Output).rtrim();
  Said = Said.substr(Said.rfind('\n') + 1);
  return makeError("'" + Shown +
                   "' fails: " + (Said.empty() ? Answer->Failure : Said.str()));
}

bool namesArch(StringRef Flag) {
  static constexpr StringLiteral Options[] = {"-arch", "--gpu-architecture",
                                              "-gencode", "--generate-code"};
  return llvm::is_contained(Options, Flag.split('=').first);
}

/// From the line `#$ LIBRARIES= "-LA/stubs" "-LA"` of `nvcc --dryrun`.
std::vector<std::string> libraryFolders(StringRef DryRun) {
  StringRef Line = DryRun.split("#$ LIBRARIES=").second.split('\n').first;
  std::vector<std::string> Folders;
  for (StringRef Word : splitWords(Line))
    if (Word.consume_front("-L") && !Word.ends_with("/stubs"))
      Folders.push_back(resolvePath(currentDirectory(), Word));
  return Folders;
}

} // namespace

std::string findSanitizer(StringRef Nvcc) {
  llvm::ErrorOr<std::string> Found = llvm::sys::findProgramByName(Sanitizer);
  if (auto Compiler =
          Found ? std::nullopt : llvm::expectedToOptional(findNvcc(Nvcc)))
    Found = llvm::sys::findProgramByName(
        Sanitizer, llvm::sys::path::parent_path(*Compiler));
  return Found ? fromAnywhere(*Found) : "";
}

Expected<Toolchain> Toolchain::find(const ToolchainRequest &Request,
                                    const std::optional<Gpu> &Device) {
  Toolchain T;
  if (Error E = findNvcc(Request.Nvcc).moveInto(T.Nvcc.emplace_back()))
    return E;
  std::string Answer;
  if (Error E = ask(T.Nvcc, {"--version"}).moveInto(Answer))
    return E;
  T.Description.Cuda = StringRef(Answer).split(", V").second.split('\n').first;
  if (T.Description.Cuda.empty())
    return makeError("'" + T.Nvcc[0] + "' is not nvcc: it names no version");

  T.Host = {"g++"};
  if (!Request.HostCompiler.empty()) {
    T.Host = {fromAnywhere(Request.HostCompiler)};
    T.Nvcc.push_back("-ccbin=" + T.Host[0]);
  }
  if (Error E = ask(T.Host, {"--version"}).moveInto(Answer))
    return E;
  T.Description.Host = StringRef(Answer).split('\n').first;

  T.Description.Arch = Request.Arch;
  if (Request.Arch.empty() && Device && llvm::none_of(Request.Flags, namesArch))
    T.Description.Arch = Device->Arch;
  if (!T.Description.Arch.empty())
    T.Nvcc.push_back("-arch=" + T.Description.Arch);
  T.Description.Flags = Request.Flags;
  llvm::append_range(T.Nvcc, Request.Flags);
  if (Error E = ask(T.Nvcc, {"--dryrun", "-c", "-x", "cu", "/dev/null"})
                    .moveInto(Answer))
    return E;
  T.LibraryFolders = libraryFolders(Answer);
  return T;
}

Command Toolchain::translate(const Command &Step) const {
  bool ByNvcc = Step.Arguments[0] == "nvcc";
  if (!ByNvcc && Step.Arguments[0] != "g++")
    return Step;
  Command Result{Step.Directory, ByNvcc ? Nvcc : Host};
  llvm::append_range(Result.Arguments, llvm::drop_begin(Step.Arguments));
  if (llvm::is_contained(Step.Arguments, "-c"))
    return Result;
  for (const std::string &Folder : LibraryFolders) {
    if (!ByNvcc)
      Result.Arguments.push_back("-L" + Folder);
    // The loader may not know where the shared runtime is.
    if (llvm::is_contained(Step.Arguments, "-cudart"))
      llvm::append_values(Result.Arguments, "-Xlinker", "-rpath=" + Folder);
  }
  return Result;
}

} // namespace culint::probe
