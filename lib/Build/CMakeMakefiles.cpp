// CMake's Makefiles are regular enough to read without make: each target has a
// build.make of plain recipes, and a flags.make of plain variables. They exist
// whether or not compile_commands.json was asked for, and hold the link steps.

#include "Build/DefaultBuild.h"
#include "Build/Readers.h"
#include "Build/ToolCommands.h"
#include "Support/Files.h"
#include "Support/Limits.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace culint {
namespace {

using Variables = StringMap<std::string>;

/// Nothing if it is too long.
std::optional<std::string> expand(StringRef Text, const Variables &Values) {
  std::string Result;
  while (!Text.empty()) {
    if (Text.consume_front("$$")) {
      Result += '$';
    } else if (Text.consume_front("$(")) {
      auto [Variable, Rest] = Text.split(')');
      Result += Values.lookup(Variable);
      Text = Rest;
    } else {
      Result += Text.front();
      Text = Text.drop_front();
    }
    if (Result.size() > limits::CommandBytes)
      return std::nullopt;
  }
  return Result;
}

Error readMakefile(const Twine &Path, StringRef BuildDir, Variables &Values,
                   std::vector<Command> &Commands) {
  Expected<std::string> Text = readTextFile(Path.str(), "makefile");
  if (!Text)
    return Text.takeError();
  for (StringRef Line : llvm::split(*Text, '\n')) {
    // Recipes that start with @ only print progress.
    bool IsRecipe = Line.starts_with("\t");
    auto [Variable, Value] = Line.split(" = ");
    if (IsRecipe ? Line.starts_with("\t@")
                 : Value.empty() || Variable.contains(' '))
      continue;
    std::optional<std::string> Expanded =
        expand(IsRecipe ? Line.drop_front() : Value, Values);
    if (!Expanded)
      return limits::tooLong("a line of '" + displayPath(Path.str()) + "'");
    if (!IsRecipe) {
      Values[Variable] = std::move(*Expanded);
      continue;
    }
    for (Command &C : splitScript(*Expanded, BuildDir)) {
      C.CMakeTarget = cmakeTargetOf(Path.str());
      Commands.push_back(std::move(C));
    }
  }
  return Error::success();
}

/// The rules that `make` runs with no target, such as `CMakeFiles/app.dir/all`.
/// Empty if the build does not say.
Expected<llvm::StringSet<>> readDefaultRules(StringRef BuildDir) {
  Expected<std::string> Text =
      readTextFile((BuildDir + "/CMakeFiles/Makefile2").str(), "makefile");
  if (!Text)
    return Text.takeError();
  Prerequisites Needs;
  for (StringRef Line : splitLines(*Text))
    if (auto [Rule, Needed] = Line.split(": ");
        Rule.ends_with("all") && Needed.ends_with("/all"))
      Needs[resolvePath(BuildDir, llvm::join(splitWords(Rule), " "))].push_back(
          resolvePath(BuildDir, llvm::join(splitWords(Needed), " ")));
  if (Needs.empty())
    return llvm::StringSet<>();
  return builtFor({resolvePath(BuildDir, "all")}, Needs);
}

} // namespace

Expected<std::vector<Command>> readCMakeMakefiles(StringRef BuildDir) {
  Expected<std::string> Directories =
      readTextFile((BuildDir + "/CMakeFiles/TargetDirectories.txt").str(),
                   "CMake's list of targets");
  if (!Directories)
    return Directories.takeError();

  Expected<llvm::StringSet<>> Default = readDefaultRules(BuildDir);
  if (!Default)
    return Default.takeError();

  std::vector<Command> Commands;
  for (StringRef Directory : llvm::split(*Directories, '\n')) {
    size_t First = Commands.size();
    Variables Values;
    for (StringRef File : {"/flags.make", "/build.make"})
      if (llvm::sys::fs::exists(Directory.rtrim() + File))
        if (Error E = readMakefile(Directory.rtrim() + File, BuildDir, Values,
                                   Commands))
          return E;
    for (Command &C : llvm::drop_begin(Commands, First))
      C.IsInDefaultBuild =
          Default->empty() ||
          Default->contains(resolvePath(BuildDir, Directory.rtrim() + "/all"));
  }
  return Commands;
}

} // namespace culint
