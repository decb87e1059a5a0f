#include "Build/Steps.h"

#include "Build/Readers.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

constexpr StringLiteral Launchers[] = {
    "ccache",  "sccache", "distcc", "icecc", "buildcache",
    "env",     "time",    "nice",   "exec",  "command",
    "libtool", "sh",      "bash",   "dash",  "timeout"};

constexpr StringLiteral CxxCompilers[] = {"c++",   "g++",   "clang++", "icpx",
                                          "icpc",  "nvc++", "mpicxx",  "mpic++",
                                          "mpiCC", "pgc++", "CC",      "h5c++"};
constexpr StringLiteral CCompilers[] = {"cc",  "gcc", "clang", "icx",
                                        "icc", "nvc", "mpicc", "c99"};
/// They compile nothing that culint reads, but may drive a link.
constexpr StringLiteral OtherDrivers[] = {"gfortran", "mpif90", "mpifort"};

/// `/usr/bin/x86_64-linux-gnu-g++-12` is `g++`.
StringRef toolName(StringRef Program) {
  StringRef Tool = path::filename(Program);
  auto [Head, Version] = Tool.rsplit('-');
  if (!Version.empty() && llvm::isDigit(Version.front()))
    Tool = Head;
  return Tool.substr(Tool.rfind('-') + 1);
}

bool isNvcc(StringRef Tool) { return Tool == "nvcc" || Tool == "nvcc_wrapper"; }

bool isGnuDriver(StringRef Tool) {
  return llvm::is_contained(CxxCompilers, Tool) ||
         llvm::is_contained(CCompilers, Tool) ||
         llvm::is_contained(OtherDrivers, Tool);
}

bool isCompiler(StringRef Argument) {
  StringRef Tool = toolName(Argument);
  return !Argument.starts_with("-") && (isNvcc(Tool) || isGnuDriver(Tool));
}

/// Tells a compiler's arguments from those of `grep -c word a.cu`.
bool looksLikeCompilation(ArrayRef<std::string> Arguments) {
  auto Has = [&](auto Test) {
    return llvm::any_of(Arguments, [&](StringRef A) { return Test(A); });
  };
  return Has([](StringRef A) { return A == "-c" || A == "-dc"; }) &&
         Has([](StringRef A) {
           return !A.starts_with("-") && languageOfFile(A);
         }) &&
         Has([](StringRef A) {
           return A == "-o" || A.starts_with("-I") || A.starts_with("-D") ||
                  isCompiler(A);
         });
}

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

/// Web pages and word processors put these into a command, and no compiler
/// takes them.
Error refuseTypography(ArrayRef<std::string> Arguments) {
  constexpr StringLiteral Space = "\u00A0";
  StringRef Program = StringRef(Arguments[0]).split(Space).first;
  if (!isCompiler(Program))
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

/// nvcc takes more arguments from its environment. Conda names the host
/// compiler so.
std::vector<std::string> withNvccVariables(ArrayRef<std::string> Arguments) {
  std::vector<std::string> All;
  auto Add = [&](StringRef Variable) {
    std::string Value = llvm::sys::Process::GetEnv(Variable).value_or("");
    llvm::append_range(
        All, llvm::drop_begin(splitScript(": " + Value, "/")[0].Arguments));
  };
  Add("NVCC_PREPEND_FLAGS");
  llvm::append_range(All, Arguments);
  Add("NVCC_APPEND_FLAGS");
  return All;
}

class Recogniser {
public:
  Error readAll(ArrayRef<Command> Commands, unsigned Depth) {
    for (const Command &C : Commands) {
      if (C.IsTooLong)
        return limits::tooLong("the line '" + C.Arguments[0] + "'");
      if (Depth == 0) {
        Outermost = &C;
        ScriptsRead = 0;
      }
      Innermost = &C;
      if (Error E = read(C.Directory, C.Arguments, Depth))
        return E;
    }
    return Error::success();
  }

  BuildSteps Steps;

private:
  Error read(StringRef Directory, ArrayRef<std::string> Arguments,
             unsigned Depth) {
    // A log's `[3/9]` and `+`, and the numbers that launchers take.
    Arguments = Arguments.drop_while(
        [](StringRef Word) { return llvm::none_of(Word, llvm::isAlpha); });
    if (Arguments.empty())
      return Error::success();
    if (Depth > limits::Nesting)
      return makeError("scripts and launchers are nested too deeply at '" +
                       Arguments.back() + "'");
    if (Error E = refuseTypography(Arguments))
      return E;
    StringRef Tool = toolName(Arguments[0]);
    ArrayRef<std::string> Rest = Arguments.drop_front();

    if (Tool.ends_with("sh") && Rest.size() > 1 && Rest[0] == "-c")
      return readAll(splitScript(Rest[1], Directory), Depth + 1);
    if (llvm::is_contained(Launchers, Tool))
      return read(Directory, Rest.drop_while([](StringRef Argument) {
        return Argument.starts_with("-") || Argument.contains('=');
      }),
                  Depth + 1);
    if (Tool == "cmake")
      return readCMakeCommand(Directory, Rest, Depth);
    if (Tool == "ln" || Tool == "cp" || Tool == "mv" || Tool == "install") {
      readCopy(Directory, Rest, Tool == "ln");
      return Error::success();
    }
    if (isNvcc(Tool) || isGnuDriver(Tool) || Tool == "ar" || Tool == "ld" ||
        Tool.starts_with("ld."))
      return readTool(Directory, Tool, Arguments);

    if (Tool == "echo" || Tool == "printf" || !looksLikeCompilation(Rest))
      return Error::success();
    // A launcher of the project's own, or else a compiler under another name.
    ArrayRef<std::string> Inner = Rest.drop_until(isCompiler);
    if (!Inner.empty())
      return read(Directory, Inner, Depth + 1);
    Steps.UnknownCompilers.push_back(Arguments[0]);
    bool CompilesCuda = llvm::any_of(Rest, [](StringRef Argument) {
      return Argument.ends_with(".cu") || Argument == "cu";
    });
    return readTool(Directory, CompilesCuda ? "nvcc" : "cc", Arguments);
  }

  Error readTool(StringRef Directory, StringRef Tool,
                 ArrayRef<std::string> Arguments) {
    Invocation I;
    I.Program = Arguments.consume_front();
    I.Directory = Directory.str();
    I.NotRun = Outermost->NotRun;
    if (isNvcc(Tool)) {
      if (Error E = readNvccOptions(withNvccVariables(Arguments), I))
        return E;
    } else if (isGnuDriver(Tool)) {
      if (Error E = readGnuOptions(Arguments, I))
        return E;
    } else if (Tool == "ar") {
      if (Error E = readArchiverOptions(Arguments, I))
        return E;
    } else {
      readLinkerOptions(Arguments, I);
    }
    if (Error E = vetInputs(I))
      return E;
    I.Common.CMakeTarget = Outermost->CMakeTarget.empty()
                               ? cmakeTargetOf(I.Output)
                               : Outermost->CMakeTarget;
    if (isNvcc(Tool) && I.Common.CMakeTarget.empty())
      I.Common.Nvcc = {joinForShell(I.Program), joinForShell(Arguments)};
    // A libtool library may be either kind, and an archive hides the least.
    if (StringRef(I.Output).ends_with(".la"))
      I.Does = Invocation::Action::Archive;
    // NVIDIA's HPC compilers link device code themselves.
    I.LinksDeviceCode |= Tool.starts_with("nvc") && !isNvcc(Tool);
    // So does Clang, in a link that compiles CUDA too.
    I.LinksDeviceCode |=
        !isNvcc(Tool) && llvm::any_of(I.Inputs, [](const auto &In) {
          return In.Lang == Language::Cuda;
        });
    if (llvm::is_contained(CxxCompilers, Tool))
      for (Invocation::Input &In : I.Inputs)
        if (In.Lang == Language::C && I.ForcedLanguage != Language::C)
          In.Lang = Language::Cxx;

    // CMake ends Clang's device link by compiling the toolkit's stub.
    if (StringRef(I.Output).ends_with("/cmake_device_link.o") &&
        !isNvcc(Tool)) {
      I.Does = Invocation::Action::DeviceLink;
      I.Inputs.clear();
      Steps.Invocations.push_back(std::move(I));
    } else if (I.Does != Invocation::Action::Ignore && worksOnCode(I) &&
               !isRunByNvcc(I)) {
      Steps.Invocations.push_back(std::move(I));
    }
    return Error::success();
  }

  /// A command whose files only a shell could name must not pass in silence.
  Error vetInputs(const Invocation &I) {
    std::string Missing;
    for (const Command *C : {Innermost, Outermost}) {
      if (!C->Unset.empty())
        Missing = "${" + C->Unset.back() + "}";
      if (!C->NotRun.empty())
        Missing = "$(" + C->NotRun.back() + ")";
    }
    if (Missing.empty() || I.Does == Invocation::Action::Ignore ||
        llvm::any_of(I.Inputs, [](const Invocation::Input &In) {
          StringRef File = path::filename(In.Name);
          // `src/$name.cu` without the name.
          return !In.IsLibraryName && !File.empty() && !File.starts_with(".");
        }))
      return Error::success();
    std::string Problem =
        "cannot tell which files a command of '" + I.Program +
        "' takes, since the value of '" + Missing +
        "' is not known; `sh -x SCRIPT` prints the commands as they run";
    if (I.Does == Invocation::Action::Compile)
      return makeError(Problem);
    Steps.Notes.push_back(std::move(Problem));
    return Error::success();
  }

  Error readCMakeCommand(StringRef Directory, ArrayRef<std::string> Arguments,
                         unsigned Depth) {
    if (Arguments.size() > 1 && Arguments.drop_back().back() == "-P")
      return readCMakeScript(Directory, Arguments);
    if (Arguments.size() < 3 || Arguments[0] != "-E")
      return Error::success();
    StringRef Mode = Arguments[1];
    Arguments = Arguments.drop_front(2);
    if (Mode == "cmake_link_script") {
      if (++ScriptsRead > limits::FilesPerCommand)
        return makeError("a command runs more than " +
                         Twine(limits::FilesPerCommand) +
                         " link scripts, among them '" + Arguments[0] + "'");
      Expected<std::string> Script =
          readTextFile(resolvePath(Directory, Arguments[0]), "link script");
      if (!Script)
        return Script.takeError();
      return readAll(splitScript(*Script, Directory), Depth + 1);
    }
    if (Mode.starts_with("cmake_symlink_")) {
      for (const std::string &Link : Arguments.drop_front())
        alias(resolvePath(Directory, Link),
              resolvePath(Directory, Arguments[0]));
    } else if (Mode.starts_with("copy") || Mode == "rename") {
      readCopy(Directory, Arguments, /*IsLink=*/false);
    } else if (Mode == "env" || Mode == "time" || Mode == "__run_co_compile") {
      const auto *Dashes = llvm::find(Arguments, "--");
      std::vector<std::string> Inner = {"env"};
      Inner.insert(Inner.end(),
                   Dashes == Arguments.end() ? Arguments.begin() : Dashes,
                   Arguments.end());
      return read(Directory, Inner, Depth + 1);
    }
    return Error::success();
  }

  Error readCMakeScript(StringRef Directory, ArrayRef<std::string> Arguments) {
    const auto *Setting = llvm::find_if(Arguments, [](StringRef Argument) {
      return Argument.starts_with("build_configuration:");
    });
    if (Setting == Arguments.end())
      return Error::success();
    Expected<std::string> Script = readTextFile(
        resolvePath(Directory, Arguments.back()), "FindCUDA's script");
    if (!Script)
      return Script.takeError();
    std::vector<std::string> Nvcc =
        readFindCudaScript(*Script, StringRef(*Setting).split('=').second);
    return Nvcc.empty() ? Error::success() : readTool(Directory, "nvcc", Nvcc);
  }

  void readCopy(StringRef Directory, ArrayRef<std::string> Arguments,
                bool IsLink) {
    SmallVector<StringRef> Files;
    bool Symbolic = false;
    for (StringRef Argument : Arguments)
      if (!Argument.starts_with("-"))
        Files.push_back(Argument);
      else
        Symbolic |= IsLink && Argument.contains('s');
    if (Files.size() < 2)
      return;
    StringRef To = Files.pop_back_val();
    std::string Destination = resolvePath(Directory, To);
    for (StringRef From : Files) {
      // The folder may not exist yet, so go by whether the name has a suffix.
      std::string New = Destination;
      if (llvm::sys::fs::is_directory(New) ||
          (path::has_extension(From) && !path::has_extension(Destination)))
        New = resolvePath(Destination, path::filename(From));
      alias(New,
            resolvePath(Symbolic ? path::parent_path(New) : Directory, From));
    }
  }

  void alias(const std::string &New, const std::string &Old) {
    if (New != Old)
      Steps.Aliases[New] = Old;
  }

  /// The command of the build itself that is being looked into.
  const Command *Outermost = nullptr;
  /// That one, or the one in a script that it runs.
  const Command *Innermost = nullptr;
  unsigned ScriptsRead = 0;
};

} // namespace

Expected<BuildSteps> recogniseSteps(ArrayRef<Command> Commands) {
  Recogniser R;
  if (Error E = R.readAll(Commands, 0))
    return E;
  return std::move(R.Steps);
}

} // namespace culint
