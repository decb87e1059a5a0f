#include "Build/Readers.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Json.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

struct Entry {
  std::string Directory;
  std::optional<std::string> Script;
  std::optional<std::vector<std::string>> Arguments;
};

bool fromJSON(const llvm::json::Value &Value, Entry &E, llvm::json::Path Path) {
  llvm::json::ObjectMapper Fields(Value, Path);
  if (!Fields || !Fields.map("directory", E.Directory) ||
      !Fields.map("command", E.Script) || !Fields.map("arguments", E.Arguments))
    return false;
  if (!E.Script && !E.Arguments)
    Path.report("neither \"command\" nor \"arguments\"");
  return E.Script || E.Arguments;
}

bool namesOutput(StringRef Argument) {
  return Argument.starts_with("-o") || Argument.starts_with("--output-file");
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
    if (E.Arguments)
      Commands.push_back({Directory, std::move(*E.Arguments)});
    else
      llvm::append_range(Commands,
                         splitScript(E.Script.value_or(""), Directory));
  }
  // Databases written for an editor leave out -c. Such an entry must not pass
  // for a whole program.
  for (Command &C : Commands)
    if (!C.Arguments.empty() && llvm::none_of(C.Arguments, namesOutput))
      C.Arguments.emplace_back("-c");
  return Commands;
}

} // namespace culint
