#include "Commands.h"
#include "Options.h"

#include "Server/Server.h"
#include "Support/Error.h"

namespace culint {

static bool isForServer(const help::Option &Each) {
  return llvm::is_contained(
      {"-p", "--commands", "--target", "--cuda-path", "--config", "--enable",
       "--disable", "-j", "--unit-timeout", "--unit-memory", "--baseline",
       "--no-baseline", "--cache-dir", "--cache-size", "--no-cache"},
      Each.Name);
}

std::vector<help::OptionGroup> lspOptions() {
  std::vector<help::OptionGroup> Groups = checkOptions();
  for (help::OptionGroup &Group : Groups)
    llvm::erase_if(Group.Options, std::not_fn(isForServer));
  llvm::erase_if(Groups,
                 [](const auto &Group) { return Group.Options.empty(); });
  return Groups;
}

void printLspHelp(raw_ostream &OS) {
  OS << R"(culint lsp is a language server. An editor starts it in the project's folder, and
talks to it on standard input and output. It shows findings as you type, with
their fixes, and checks the whole project in the background.

Usage:
  culint lsp [OPTIONS]                 serve the build in . or ./build
  culint lsp [OPTIONS] -p BUILD_DIR    serve a CMake or Meson build
)";
  printOptions(OS, lspOptions());
  OS << "\nExit status: 0 after the editor's shutdown request, 1 without one, "
        "2 for wrong usage.\n";
}

Expected<ExitStatus> runLsp(ArrayRef<const char *> Arguments) {
  for (const help::OptionGroup &Group : checkOptions())
    for (const help::Option &Each : Group.Options)
      for (StringRef Argument : Arguments)
        if (Argument.split('=').first == Each.Name && !isForServer(Each))
          return makeError("'" + Each.Name + "' is for 'check', not for 'lsp'");
  // Some editors add it.
  std::vector<const char *> Options = Arguments;
  llvm::erase(Options, StringRef("--stdio"));
  Expected<CheckRequest> Request = parseCheckArguments(Options);
  if (!Request)
    return Request.takeError();
  if (!Request->Input.Files.empty())
    return makeError("'lsp' takes no files; the editor says which are open");
  if (Request->Input.CommandsFile == "-")
    return makeError("'lsp' talks to the editor on standard input; give "
                     "--commands a file");
  Expected<bool> WasShutDown = server::serve(Request->Input, Request->Options);
  if (!WasShutDown)
    return WasShutDown.takeError();
  // The protocol fixes these two.
  return static_cast<ExitStatus>(*WasShutDown ? 0 : 1);
}

} // namespace culint
