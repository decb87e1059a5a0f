// CMake's Makefiles are regular enough to read without make: each target has a
// build.make of plain recipes, and a flags.make of plain variables. They exist
// whether or not compile_commands.json was asked for, and hold the link steps.

#include "Build/Readers.h"
#include "Support/Files.h"
#include "Support/Limits.h"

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

} // namespace

Expected<std::vector<Command>> readCMakeMakefiles(StringRef BuildDir) {
  Expected<std::string> Directories =
      readTextFile((BuildDir + "/CMakeFiles/TargetDirectories.txt").str(),
                   "CMake's list of targets");
  if (!Directories)
    return Directories.takeError();

  std::vector<Command> Commands;
  for (StringRef Directory : llvm::split(*Directories, '\n')) {
    Variables Values;
    for (StringRef File : {"/flags.make", "/build.make"})
      if (llvm::sys::fs::exists(Directory.rtrim() + File))
        if (Error E = readMakefile(Directory.rtrim() + File, BuildDir, Values,
                                   Commands))
          return E;
  }
  return Commands;
}

} // namespace culint
