#include "Commands.h"
#include "Describe.h"
#include "Options.h"
#include "Terminal.h"

#include "Report/Report.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Shutdown.h"
#include "Support/Text.h"
#include "Support/Version.h"

#include "llvm/Config/llvm-config.h"

namespace culint {
namespace {

bool asksForHelp(StringRef Argument) {
  return Argument == "--help" || Argument == "-h" || Argument == "help";
}

Error unknownCommand(StringRef Command) {
  help::Interface Interface = describeInterface();
  SmallVector<StringRef> Names;
  std::vector<std::string> Verbs;
  for (const help::Command &C : Interface.Commands)
    if (!Names.emplace_back(C.Name).starts_with("-"))
      Verbs.push_back(C.Name);
  StringRef Nearest = nearestName(Command, Names);
  if (Nearest.edit_distance_insensitive(Command) > 2)
    return makeError("unknown command '" + Command + "'; the commands are " +
                     listOf(Verbs, Verbs.size()));
  return makeError("unknown command '" + Command + "'; did you mean '" +
                   Nearest + "'?");
}

Expected<ExitStatus> run(ArrayRef<const char *> Arguments) {
  if (Arguments.empty()) {
    printHelp(llvm::errs());
    return ExitStatus::CouldNotCheck;
  }
  if (help::answerQuery(llvm::outs(), Arguments, describeInterface))
    return ExitStatus::Clean;
  StringRef Command = Arguments.consume_front();
  for (auto [Name, Does] : {std::pair("check", Verb::Check),
                            {"setup-py", Verb::SetupPy},
                            {"reproduce", Verb::Reproduce}})
    if (Command == Name)
      return runCheck(Arguments, Does);
  if (asksForHelp(Command) || llvm::any_of(Arguments, asksForHelp)) {
    (Command == "lsp" ? printLspHelp : printHelp)(llvm::outs());
    return ExitStatus::Clean;
  }
  if (Command == "rules")
    return runRuleList(Arguments);
  if (Command == "explain")
    return runExplain(Arguments);
  if (Command == "lsp")
    return runLsp(Arguments);
  if (Command != "--version")
    return unknownCommand(Command);
  llvm::outs() << "culint " << version()
               << " (Clang " LLVM_VERSION_STRING ")\n";
  return ExitStatus::Clean;
}

ExitStatus fail(Error E) {
  writeRemark(llvm::errs(), "error", toString(std::move(E)));
  return ExitStatus::CouldNotCheck;
}

} // namespace
} // namespace culint

// No InitLLVM: the workers would inherit its crash handlers, which ask the user
// to report a bug to LLVM.
int main(int Argc, const char **Argv) {
  using namespace culint;
  prepareForShutdown();
  chooseColors(ColorMode::Auto);
  Expected<ExitStatus> Result = run(ArrayRef(Argv, Argc).drop_front());
  ExitStatus Status = Result ? *Result : fail(Result.takeError());
  if (Error E = flushStandardOutput())
    Status = fail(std::move(E));
  return static_cast<int>(Status);
}
