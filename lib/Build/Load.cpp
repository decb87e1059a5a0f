#include "Build/Load.h"

#include "Build/Assemble.h"
#include "Build/Readers.h"
#include "Build/Select.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace fs = llvm::sys::fs;

struct BuildFormat {
  StringLiteral Marker;
  Expected<std::vector<Command>> (*Read)(StringRef BuildDir);
};

/// Those that have the link steps come first.
constexpr BuildFormat Formats[] = {
    {"/build.ninja", readNinjaBuild},
    {"/CMakeFiles/Makefile2", readCMakeMakefiles},
    {"/compile_commands.json", [](StringRef BuildDir) {
       return readCompilationDatabase(
           (BuildDir + "/compile_commands.json").str());
     }}};

constexpr StringLiteral HowToDescribeABuild =
    "; configure with CMake or Meson and pass -p BUILD_DIR, or run "
    "'make -nB | culint check --commands -'";

std::vector<std::string> foldersToSearch(StringRef Given) {
  std::string Here = currentDirectory();
  std::vector<std::string> Folders = {Here, resolvePath(Here, "build")};
  if (!Given.empty())
    Folders = {resolvePath(Here, Given)};
  // Users of clangd link to the database of a build that is somewhere else.
  Folders.emplace_back(llvm::sys::path::parent_path(
      resolvePath(Folders[0], "compile_commands.json")));
  return Folders;
}

Expected<std::vector<Command>> readBuildPath(StringRef Given) {
  std::vector<std::string> Folders = foldersToSearch(Given);
  if (!Given.empty()) {
    if (!fs::is_directory(Folders[0]) && Given.ends_with_insensitive(".json"))
      return readCompilationDatabase(Folders[0]);
    if (!fs::is_directory(Folders[0]))
      return makeError(
          "'" + Given + "' " +
          (fs::exists(Given) ? "is not a folder" : "does not exist") +
          HowToDescribeABuild);
  }
  for (const BuildFormat &Format : Formats)
    for (const std::string &Folder : Folders)
      if (fs::exists(Folder + Format.Marker))
        return Format.Read(Folder);
  if (fs::exists(Folders[0] + "/setup.py"))
    return makeError("there is no configured build, but a setup.py; 'culint "
                     "setup-py' runs that, and checks what it would build");
  return makeError(
      "no build.ninja, CMake Makefiles or compile_commands.json in " +
      (Given.empty() ? "'.' or 'build'" : "'" + Given.str() + "'") +
      HowToDescribeABuild);
}

bool setsLanguage(StringRef Flag) {
  return Flag.split('=').first.ltrim('-') == "x";
}

Expected<std::vector<Command>> commandsForFiles(const BuildInput &Input) {
  std::vector<Command> Commands;
  for (const std::string &File : Input.Files) {
    if (fs::is_directory(File))
      return makeError("'" + File + "' is a folder; for a build, use -p");
    if (std::error_code Cause = fs::access(File, fs::AccessMode::Exist))
      return makeError("cannot read '" + File + "': " + Cause.message());
    Command C{currentDirectory(), {"nvcc", "-c"}};
    llvm::append_range(C.Arguments, Input.Flags);
    if (File.ends_with(".cuh"))
      llvm::append_values(C.Arguments, "-x", "cu");
    else if (!languageOfFile(File) && llvm::none_of(Input.Flags, setsLanguage))
      return makeError("'" + File +
                       "' is not a CUDA, C++ or C source; to read it as CUDA, "
                       "add '-- -x cu'");
    // A symbolic link has its headers beside it, so it stays unresolved.
    SmallString<256> Full(File);
    llvm::sys::path::make_absolute(C.Directory, Full);
    C.Arguments.emplace_back(Full);
    Commands.push_back(std::move(C));
  }
  return Commands;
}

Expected<std::vector<Command>> readCommands(const BuildInput &Input) {
  if (!Input.Files.empty() && !Input.namesBuild())
    return commandsForFiles(Input);
  if (Input.CommandsFile.empty())
    return readBuildPath(Input.BuildPath);
  Expected<std::string> Script =
      Input.Commands ? *Input.Commands
                     : readTextFile(Input.CommandsFile, "list of commands");
  if (!Script)
    return Script.takeError();
  return splitScript(
      *Script, currentDirectory(),
      ScriptCall{{Input.CommandsFile}, nullptr, /*IsOutermost=*/true});
}

} // namespace

std::vector<std::string> buildFilesOf(const BuildInput &Input) {
  if (!Input.CommandsFile.empty())
    return {Input.CommandsFile};
  if (StringRef(Input.BuildPath).ends_with_insensitive(".json"))
    return {Input.BuildPath};
  std::vector<std::string> Files;
  for (const std::string &Folder : foldersToSearch(Input.BuildPath))
    for (const BuildFormat &Format : Formats)
      Files.push_back(Folder + Format.Marker.str());
  return Files;
}

Expected<Project> loadProject(const BuildInput &Input) {
  Expected<std::vector<Command>> Commands = readCommands(Input);
  if (!Commands)
    return Commands.takeError();
  Expected<BuildSteps> Steps = recogniseSteps(*Commands, Input.CommandsFile);
  if (!Steps)
    return Steps.takeError();
  Expected<Project> Result = assembleProject(*Steps, Input.CudaPath);
  if (Result)
    Result = selectPart(std::move(*Result), Input);
  if (!Result || !Result->Units.empty())
    return Result;
  if (!Result->Unread.empty())
    return makeError("'" + displayPath(Result->Unread.front().Source) +
                     "' was not analysed: " + Result->Unread.front().Reason);

  std::string Where = "the build";
  if (Input.CommandsFile == "-")
    Where = "standard input";
  else if (std::string Named = Input.CommandsFile + Input.BuildPath;
           !Named.empty())
    Where = "'" + Named + "'";
  return makeError("nothing to check: no command in " + Where +
                   " compiles a CUDA, C++ or C source" +
                   (Input.CommandsFile.empty()
                        ? ""
                        : "; make prints them all only with -nB"));
}

} // namespace culint
