#include "Build/Steps.h"

#include "Build/Doubts.h"
#include "Build/Readers.h"
#include "Build/ScriptFinder.h"
#include "Build/StepLog.h"
#include "Shell/Unknown.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

namespace culint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Longer ones are generated, as `configure` and `libtool` are. One that has a
/// tool's name is followed only if it is a plain wrapper.
constexpr uint64_t MaxScriptBytes = 64 << 10, MaxWrapperBytes = 8 << 10;

/// \p Outer with other arguments.
Command running(Command Outer, ArrayRef<std::string> Arguments) {
  Outer.Arguments = Arguments.vec();
  return Outer;
}

/// From \p Start on, with what a launcher such as `env` sets for it.
Command behindLaunchers(const Command &C, size_t Start) {
  Command Inner = running(C, ArrayRef(C.Arguments).drop_front(Start));
  Environment Exported = C.Exported ? *C.Exported : Environment();
  for (size_t Index = 0; Index != Start; ++Index) {
    auto [Before, Value] = StringRef(C.Arguments[Index]).split('=');
    if (Before == "--chdir" && !Value.empty())
      Inner.Directory = resolvePath(C.Directory, Value);
    else if (Index != 0 && Before == "-C" && C.Arguments[Index - 1] == "env")
      Inner.Directory = resolvePath(C.Directory, C.Arguments[Index + 1]);
    else if (!Value.empty() && !Before.starts_with("-"))
      Exported[Before] = Value.str();
    else if (Before == "xargs" || Before == "parallel")
      Inner.Arguments.push_back(
          shell::Unknown{shell::Unknown::Kind::Other,
                         ("what '" + Before + "' adds to it").str()}
              .marker());
  }
  Inner.Exported = std::make_shared<Environment>(std::move(Exported));
  return Inner;
}

class Recogniser {
public:
  explicit Recogniser(StringRef ScriptName) : Log(ScriptName) {}

  Expected<BuildSteps> run(ArrayRef<Command> Commands) && {
    for (const Command &C : Commands) {
      ScriptsRead = 0;
      Command Placed = C;
      Placed.Directory = settleDirectory(C, Log.outputs());
      Error Failure = read(Placed);
      // What the default build leaves out may lack the files that it needs.
      if (Failure && C.IsInDefaultBuild)
        return Failure;
      if (Failure)
        Log.refuse(Placed, toString(std::move(Failure)));
    }
    return std::move(Log).finish();
  }

private:
  Error read(const Command &C) {
    if (C.IsTooLong)
      return limits::tooLong("the line '" + C.Arguments[0] + "'");
    ArrayRef<std::string> Arguments = C.Arguments;
    if (Arguments.empty())
      return Error::success();
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > limits::Nesting)
      return makeError("scripts and launchers are nested too deeply at '" +
                       Arguments.back() + "'");
    if (Error E = refuseTypography(Arguments))
      return E;
    StringRef Program = path::filename(Arguments[0]);
    if (Program == "ln" || Program == "cp" || Program == "mv" ||
        Program == "install") {
      Log.addCopy(C.Directory, Arguments.drop_front(), Program == "ln");
      return Error::success();
    }
    if (onlyMentions(Arguments) && C.Compiles.empty())
      return Error::success();

    size_t Start = findTool(Arguments);
    bool IsFollowed = false;
    if (Error E = follow(C, Start != Arguments.size()).moveInto(IsFollowed);
        E || IsFollowed)
      return E;
    if (Start == Arguments.size())
      return readUnknownProgram(C);
    if (Start != 0)
      return read(behindLaunchers(C, Start));
    switch (Tool T = toolNamed(Arguments[0])) {
    case Tool::Shell:
      return readShell(C);
    case Tool::CMake:
      return readCMake(C);
    case Tool::KokkosLauncher:
      return read(running(C, launchedByKokkos(Arguments.drop_front())));
    default:
      return Log.addToolCommand(T, C);
    }
  }

  Error readUnknownProgram(const Command &C) {
    ArrayRef<std::string> Arguments = C.Arguments;
    Resemblance Like = resemblanceOf(Arguments);
    if (!C.Compiles.empty() && Like == Resemblance::None)
      Like = Resemblance::Indirect;
    if (Like == Resemblance::None) {
      // A launcher may be running one of the project's scripts.
      const auto *Script =
          llvm::find_if(Arguments.drop_front(), [](StringRef A) {
            return A.ends_with(".sh") && !A.starts_with("-");
          });
      return Script == Arguments.end()
                 ? Error::success()
                 : read(behindLaunchers(C, Script - Arguments.begin()));
    }
    if (Like == Resemblance::Indirect) {
      std::string Doubt = separateUnknowns(C).Doubt;
      if (Doubt.empty() && !C.Unset.empty())
        Doubt = "the value of '${" + C.Unset + "}'";
      Log.refuseForDoubt(C, Doubt.empty() ? "what it runs" : Doubt);
      return Error::success();
    }
    Log.noteUnknownCompiler(Arguments[0]);
    bool CompilesCuda = llvm::any_of(Arguments, [](StringRef Argument) {
      return Argument.ends_with(".cu") || Argument == "cu";
    });
    return Log.addToolCommand(CompilesCuda ? Tool::Nvcc : Tool::C, C);
  }

  /// If \p C runs a shell script, reads that in its place. Returns whether
  /// that has settled what \p C does.
  Expected<bool> follow(const Command &C, bool HasTool) {
    const std::string &Program = C.Arguments[0];
    // What these do is known, and their text is past following.
    if (llvm::is_contained({Tool::KokkosLauncher, Tool::NvccWrapper},
                           toolNamed(Program)))
      return false;
    Resemblance Like = HasTool ? Resemblance::None : resemblanceOf(C.Arguments);
    bool MayCompile = HasTool || Like != Resemblance::None;
    // Many of the system's programs are scripts too.
    if (!HasTool && Like != Resemblance::Compiler &&
        !StringRef(Program).contains('/') &&
        !StringRef(Program).ends_with(".sh"))
      return false;
    std::string Path = Scripts.find(Program, C.Directory);
    uint64_t Size = 0;
    if (Path.empty() || llvm::is_contained(Following, Path) ||
        fs::file_size(Path, Size) ||
        Size > (HasTool ? MaxWrapperBytes : MaxScriptBytes))
      return false;

    StepLog::Mark Before = Log.mark();
    if (Error E = readScriptFile(C, Path))
      return E;
    bool Refuses = Log.mark().Unread != Before.Unread;
    bool Works = Log.mark().Invocations != Before.Invocations;
    if (!MayCompile)
      return Works || Refuses || C.Compiles.empty();
    if (Refuses ? !HasTool : Works)
      return true;
    Log.rollBack(Before);
    return false;
  }

  /// \p C's first argument names the script at \p Path.
  Error readScriptFile(const Command &C, const std::string &Path) {
    if (++ScriptsRead > limits::FilesPerCommand)
      return makeError("a command runs more than " +
                       Twine(limits::FilesPerCommand) +
                       " scripts, among them '" + C.Arguments[0] + "'");
    Expected<std::string> Text = readTextFile(Path, "script");
    if (!Text)
      return Text.takeError();
    llvm::SaveAndRestore Inside(Log.ScriptName, Path);
    Following.push_back(Path);
    Error Result = readScript(C, *Text, C.Arguments, /*HasOwnLines=*/true);
    Following.pop_back();
    return Result;
  }

  Error readScript(const Command &Outer, StringRef Text,
                   ArrayRef<std::string> Arguments, bool HasOwnLines) {
    for (Command &C : splitScript(Text, Outer.Directory,
                                  ScriptCall{Arguments, Outer.Exported})) {
      C.CMakeTarget = Outer.CMakeTarget;
      C.IsInDefaultBuild = Outer.IsInDefaultBuild;
      C.MayNotRun |= Outer.MayNotRun;
      if (!HasOwnLines)
        C.Line = Outer.Line;
      if (Error E = read(C))
        return E;
    }
    return Error::success();
  }

  Error readShell(const Command &C) {
    ArrayRef<std::string> Rest = ArrayRef(C.Arguments).drop_front();
    bool TakesText = false;
    while (!Rest.empty() && Rest[0].starts_with("-")) {
      StringRef Option = Rest.consume_front();
      TakesText |= !Option.starts_with("--") && Option.contains('c');
      if (Option.ends_with("o") && !Rest.empty())
        Rest.consume_front();
    }
    if (Rest.empty())
      return Error::success();
    if (TakesText)
      return readScript(C, Rest[0], Rest.drop_front(), /*HasOwnLines=*/false);
    Command Inner = running(C, Rest);
    if (shell::withoutUnknowns(Rest[0]).empty()) {
      Log.refuseForDoubt(C, separateUnknowns(Inner).Doubt);
      return Error::success();
    }
    // It is a script whatever its name and its first line.
    std::string Path = resolvePath(C.Directory, Rest[0]);
    if (fs::is_regular_file(Path))
      Scripts.add(Inner.Arguments[0] = Path);
    return read(Inner);
  }

  Error readCMake(const Command &C) {
    ArrayRef<std::string> Arguments = ArrayRef(C.Arguments).drop_front();
    if (Arguments.size() > 1 && Arguments.drop_back().back() == "-P")
      return readCMakeScript(C);
    if (Arguments.size() < 3 || Arguments[0] != "-E")
      return Error::success();
    StringRef Mode = Arguments[1];
    Arguments = Arguments.drop_front(2);
    if (Mode == "cmake_link_script") {
      std::string Path = resolvePath(C.Directory, Arguments[0]);
      return readScriptFile(running(C, Arguments.take_front()), Path);
    }
    if (Mode.starts_with("cmake_symlink_")) {
      for (const std::string &Link : Arguments.drop_front())
        Log.addAlias(resolvePath(C.Directory, Link),
                     resolvePath(C.Directory, Arguments[0]));
    } else if (Mode.starts_with("copy") || Mode == "rename") {
      Log.addCopy(C.Directory, Arguments, /*IsLink=*/false);
    } else if (Mode == "chdir") {
      Command Inner = running(C, Arguments.drop_front());
      Inner.Directory = resolvePath(C.Directory, Arguments[0]);
      return read(Inner);
    } else if (Mode == "__run_co_compile") {
      return read(running(C, Arguments.drop_until(
                                 [](StringRef Word) { return Word == "--"; })));
    } else if (Mode == "env" || Mode == "time") {
      return read(running(C, Arguments));
    }
    return Error::success();
  }

  Error readCMakeScript(const Command &C) {
    auto Setting = llvm::find_if(C.Arguments, [](StringRef Argument) {
      return Argument.starts_with("build_configuration:");
    });
    if (Setting == C.Arguments.end())
      return Error::success();
    Expected<std::string> Script = readTextFile(
        resolvePath(C.Directory, C.Arguments.back()), "FindCUDA's script");
    if (!Script)
      return Script.takeError();
    std::vector<std::string> Nvcc =
        readFindCudaScript(*Script, StringRef(*Setting).split('=').second);
    return Nvcc.empty() ? Error::success()
                        : Log.addToolCommand(Tool::Nvcc, running(C, Nvcc));
  }

  StepLog Log;
  ScriptFinder Scripts;
  /// The scripts that are being read.
  std::vector<std::string> Following;
  unsigned Depth = 0, ScriptsRead = 0;
};

} // namespace

Expected<BuildSteps> recogniseSteps(ArrayRef<Command> Commands,
                                    StringRef ScriptName) {
  return Recogniser(ScriptName).run(Commands);
}

} // namespace culint
