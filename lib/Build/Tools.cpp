#include "Build/Tools.h"

#include "Build/Invocation.h"
#include "Shell/Unknown.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

bool isSource(StringRef Word) {
  return !Word.starts_with("-") && languageOfFile(Word);
}

bool isCompilerOption(StringRef Word) {
  StringRef Option = Word.split('=').first;
  return llvm::is_contained<StringRef>(
      {"-c", "-dc", "-O0", "-O1", "-O2", "-O3", "-arch", "-gencode", "-rdc",
       "-shared", "-Xcompiler", "-ptx", "-cubin", "-fatbin", "--compile",
       "--device-c", "--gpu-architecture", "--generate-code"},
      Option);
}

/// As in `ssh host "nvcc -c a.cu"`, or `python -c "os.system('nvcc a.cu')"`.
bool quotesCompilation(StringRef Word) {
  SmallVector<StringRef> Parts;
  llvm::SplitString(Word, Parts, " \t\n\"'(),;[]");
  auto IsCompiler = [](StringRef Part) { return isCompiler(toolNamed(Part)); };
  return llvm::any_of(ArrayRef(Parts).drop_until(IsCompiler), isSource);
}

} // namespace

Tool toolNamed(StringRef Program) {
  if (Program.starts_with("-") || Program.split('/').first.contains('='))
    return Tool::None;
  if (isShell(Program))
    return Tool::Shell;
  StringRef Base = path::filename(Program);
  if (Base.contains(' '))
    return Tool::None;
  // Debian's wrappers end in their kind, as mpicc.mpich does.
  if (Base.ends_with(".mpich") || Base.ends_with(".openmpi"))
    Base = path::stem(Base);
  auto [Head, Version] = Base.rsplit('-');
  if (!Version.empty() && llvm::isDigit(Version.front()))
    Base = Head;
  Base = Base.substr(Base.rfind('-') + 1);
  return llvm::StringSwitch<Tool>(Base)
      .Case("cmake", Tool::CMake)
      .Case("kokkos_launch_compiler", Tool::KokkosLauncher)
      .Case("ar", Tool::Archiver)
      .Cases({"ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"}, Tool::Linker)
      .Case("nvcc", Tool::Nvcc)
      .Case("nvcc_wrapper", Tool::NvccWrapper)
      .Cases({"nvc++", "nvc", "pgc++"}, Tool::Hpc)
      .Cases({"c++", "g++", "clang++", "icpx", "icpc", "mpicxx", "mpic++",
              "mpiCC", "CC", "h5c++"},
             Tool::Cxx)
      .Cases({"cc", "gcc", "clang", "icx", "icc", "mpicc", "c99"}, Tool::C)
      .Cases({"gfortran", "mpif90", "mpifort"}, Tool::OtherDriver)
      .Default(Tool::None);
}

size_t findTool(ArrayRef<std::string> Arguments) {
  StringRef Previous;
  for (auto [Index, Word] : llvm::enumerate(Arguments)) {
    // From its first source on, the words are an unknown compiler's.
    if (isSource(Word) && !StringRef(Word).contains('='))
      break;
    if (toolNamed(Word) != Tool::None &&
        !llvm::is_contained<StringRef>(
            {"-o", "-I", "-L", "-isystem", "-ccbin", "-x", "--tag"}, Previous))
      return Index;
    Previous = Word;
  }
  return Arguments.size();
}

bool onlyMentions(ArrayRef<std::string> Arguments) {
  static constexpr StringLiteral TextTools[] = {
      "awk",   "cat",    "chmod",      "cmp",         "cut",    "diff",
      "echo",  "egrep",  "git",        "grep",        "gzip",   "head",
      "ls",    "md5sum", "mkdir",      "printf",      "rm",     "sed",
      "sort",  "stat",   "sha256sum",  "tail",        "tar",    "touch",
      "type",  "wc",     "which",      "xxd",         "culint", "cppcheck",
      "ctags", "bin2c",  "clang-tidy", "clang-format"};
  StringRef Program = Arguments.front();
  if (llvm::is_contained(TextTools, path::filename(Program)))
    return true;
  // "Compiling a.cu with nvcc", and "a.cu:3: warning: ...".
  bool IsCapitalised = Program.size() > 1 && llvm::isUpper(Program[0]) &&
                       llvm::all_of(Program.drop_front(), llvm::isLower);
  return (IsCapitalised || Program.ends_with(":")) &&
         llvm::none_of(Arguments, [](StringRef Word) {
           return Word == "-o" || isCompilerOption(Word);
         });
}

std::vector<StringRef> sourcesAmong(ArrayRef<std::string> Arguments) {
  std::vector<StringRef> Sources;
  StringRef Previous;
  for (StringRef Word : Arguments)
    if (std::exchange(Previous, Word) != "-o" && isSource(Word))
      Sources.push_back(Word);
  return Sources;
}

Resemblance resemblanceOf(ArrayRef<std::string> Arguments) {
  if (llvm::any_of(Arguments, quotesCompilation))
    return Resemblance::Indirect;
  StringRef Program = Arguments.front();
  const auto *Output = llvm::find(Arguments.drop_back(), "-o") + 1;
  bool HasOutput = Output != Arguments.end();
  // A generator's output is named for what it is, and a program's is not.
  if (HasOutput && path::has_extension(*Output) && !isBinary(*Output) &&
      !llvm::is_contained<StringRef>(
          {".out", ".exe", ".bin", ".x", ".ptx", ".cubin", ".fatbin"},
          path::extension(*Output)))
    return Resemblance::None;
  bool HasOptions = llvm::any_of(Arguments, isCompilerOption);
  bool IsNameless =
      shell::hasUnknown(Program) || Program.empty() || Program.starts_with("-");
  if (sourcesAmong(Arguments).empty())
    return IsNameless && HasOptions &&
                   llvm::any_of(Arguments.drop_front(), shell::hasUnknown)
               ? Resemblance::Indirect
               : Resemblance::None;
  if (IsNameless || (isSource(Program) && (HasOptions || HasOutput)))
    return Resemblance::Indirect;
  // As in `find . -name '*.cu' -exec nvcc ...`.
  if (llvm::any_of(Arguments.drop_until(isSource),
                   [](StringRef Word) {
                     return isCompiler(toolNamed(Word)) && Word != "c++";
                   }) &&
      !llvm::is_contained(Arguments, "-ccbin") &&
      (HasOptions || HasOutput || llvm::is_contained(Arguments, "-exec")))
    return Resemblance::Indirect;
  if (HasOptions)
    return Resemblance::Compiler;
  return HasOutput ? Resemblance::Indirect : Resemblance::None;
}

std::vector<std::string> launchedByKokkos(ArrayRef<std::string> Arguments) {
  if (Arguments.size() < 3)
    return {};
  // Kokkos's compiler, the project's compiler, and then a whole command.
  std::vector<std::string> Inner = Arguments.drop_front(2).vec();
  if (path::filename(Inner.front()) != path::filename(Arguments[1]) ||
      llvm::none_of(Inner, [](StringRef Word) {
        return Word.ends_with("KOKKOS_DEPENDENCE");
      }))
    return Inner;
  Inner.front() = Arguments[0];
  if (toolNamed(Arguments[0]) == Tool::NvccWrapper)
    Inner.insert(Inner.begin() + 1, {"-ccbin", Arguments[1]});
  return Inner;
}

Error refuseTypography(ArrayRef<std::string> Arguments) {
  constexpr StringLiteral Space = "\u00A0";
  StringRef Program = StringRef(Arguments[0]).split(Space).first;
  if (!isCompiler(toolNamed(Program)))
    return Error::success();
  for (auto [Index, Each] : llvm::enumerate(Arguments)) {
    StringRef Word = Each;
    if (Word.starts_with("\u2013") || Word.starts_with("\u2014"))
      return makeError("'" + Word + "' in a command of '" + Program +
                       "' starts with a dash; type '-'");
    if (Word.starts_with("\u201C") || Word.starts_with("\u2018"))
      return makeError(Word + " in a command of '" + Program +
                       "' has curly quotes; type straight ones");
    // A file's name may hold one.
    if (auto [Before, After] = Word.split(Space);
        Before != Word && (Index == 0 || After.starts_with("-") ||
                           (Before.starts_with("-") && Before.size() <= 3)))
      return makeError("a no-break space follows '" + Before +
                       "' in a command of '" + Program + "'; type a plain one");
  }
  return Error::success();
}

} // namespace culint
