#include "Build/Invocation.h"
#include "Build/Readers.h"
#include "Build/Tools.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Json.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace culint {
namespace {

struct Entry {
  std::string Directory;
  std::optional<std::string> File, Script;
  std::optional<std::vector<std::string>> Arguments;
};

bool fromJSON(const llvm::json::Value &Value, Entry &E, llvm::json::Path Path) {
  llvm::json::ObjectMapper Fields(Value, Path);
  if (!Fields || !Fields.map("directory", E.Directory) ||
      !Fields.map("file", E.File) || !Fields.map("command", E.Script) ||
      !Fields.map("arguments", E.Arguments))
    return false;
  if (!E.Script && !E.Arguments)
    Path.report("neither \"command\" nor \"arguments\"");
  return E.Script || E.Arguments;
}

bool namesOutput(StringRef Argument) {
  return Argument.starts_with("-o") || Argument.starts_with("--output-file");
}

/// In a database, only quotes and backslashes are special: `-DF(x)=$x;` is one
/// argument. Some tools copy a whole recipe there, though, which shows by a
/// word that is an operator or that opens a command substitution.
std::vector<Command> splitCommand(StringRef Text,
                                  const std::string &Directory) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  std::vector<Command> All = {{Directory}};
  for (StringRef Word : Words) {
    if (Word.starts_with("`") || Word.starts_with("$("))
      return splitScript(Text, Directory);
    bool EndsDirectory = All.back().Arguments.size() == 1 &&
                         All.back().Arguments[0] == "cd" &&
                         Word.consume_back(";");
    if (Word != "&&" && Word != ";")
      All.back().Arguments.push_back(Word.str());
    if (Word != "&&" && Word != ";" && !EndsDirectory)
      continue;
    if (Command &Last = All.back();
        Last.Arguments.size() == 2 && Last.Arguments[0] == "cd")
      Last = {resolvePath(Last.Directory, Last.Arguments[1])};
    else
      All.push_back({std::string(Last.Directory)});
  }
  llvm::erase_if(All, [](const Command &C) { return C.Arguments.empty(); });
  return All;
}

} // namespace

// Clang's own reader is not used: it drops the entries of link steps, rejects
// unknown keys, and takes a whole `cd dir && nvcc ...` line for one command.
Expected<std::vector<Command>> readCompilationDatabase(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path, "compilation database");
  if (!Text)
    return Text.takeError();
  auto Entries = parseJson<std::vector<Entry>>(*Text, "entry");
  if (!Entries)
    return makeError("'" + displayPath(Path) +
                     "' is not a valid JSON compilation database: " +
                     toString(Entries.takeError()));

  std::vector<Command> Commands;
  for (Entry &E : *Entries) {
    std::string Directory =
        resolvePath(llvm::sys::path::parent_path(Path), E.Directory);
    std::vector<Command> Own =
        E.Arguments ? std::vector<Command>{{Directory, *E.Arguments}}
                    : splitCommand(*E.Script, Directory);
    // Whatever the program is, the entry says that it compiles this file.
    auto HasTool = [](const Command &C) {
      return findTool(C.Arguments) != C.Arguments.size();
    };
    if (E.File && languageOfFile(*E.File)) {
      if (Own.empty() || Own.back().Arguments.empty())
        Own = {{Directory, {""}}};
      auto Compiler = llvm::find_if(Own, HasTool);
      (Compiler == Own.end() ? Own.back() : *Compiler).Compiles =
          resolvePath(Directory, *E.File);
    }
    llvm::append_range(Commands, Own);
  }
  // Databases written for an editor leave out -c. Such an entry must not pass
  // for a whole program.
  for (Command &C : Commands)
    if (!C.Arguments.empty() && llvm::none_of(C.Arguments, namesOutput) &&
        !llvm::is_contained(C.Arguments, "-c"))
      C.Arguments.emplace_back("-c");
  return Commands;
}

} // namespace culint
