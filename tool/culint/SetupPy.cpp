#include "SetupPy.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/TemporaryFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace culint {

namespace sys = llvm::sys;

static constexpr StringLiteral Recorder =
#include "RecordSetup.inc"
    ;

static Expected<std::string> runRecorder(const SetupRequest &Request) {
  llvm::ErrorOr<std::string> Python = sys::findProgramByName(Request.Python);
  if (!Python || !sys::fs::can_execute(*Python))
    return makeError("cannot find '" + Request.Python +
                     "'; name the Python that has PyTorch with '--python'");
  llvm::ErrorOr<std::string> Folder = createTemporaryFolder("culint-setup");
  if (!Folder)
    return makeError("cannot make a temporary folder: " +
                     Folder.getError().message());
  llvm::scope_exit Remove(
      [&] { std::ignore = sys::fs::remove_directories(*Folder); });
  // A file, and not `-c`, for the lines of a traceback.
  std::string Program = *Folder + "/record_setup.py";
  if (Error E = writeFile(Program, [](raw_ostream &OS) { OS << Recorder; }))
    return E;

  SmallString<256> Script(Request.Script);
  sys::path::make_absolute(currentDirectory(), Script);
  std::string Scratch = *Folder + "/build", Commands = *Folder + "/commands";
  if (sys::ExecuteAndWait(*Python,
                          {*Python, Program, Script, Scratch, Commands}) != 0)
    return makeError("'" + Request.Script + "' failed under '" + *Python +
                     "', as it says above; '--python' names another Python");
  return readTextFile(Commands, "list of commands");
}

Error recordSetup(const SetupRequest &Request, BuildInput &Into) {
  if (!sys::fs::is_regular_file(Request.Script))
    return makeError(
        "there is no '" + Request.Script +
        "'; run this in the extension's folder, or name that folder");
  Expected<std::string> Commands = runRecorder(Request);
  if (!Commands)
    return Commands.takeError();
  if (Commands->empty())
    return makeError("nothing to check: '" + Request.Script +
                     "' builds no extension; it may need a variable to be set");
  Into.CommandsFile = "-";
  Into.Commands = *Commands;
  if (Request.SavedCommands.empty())
    return Error::success();
  return writeFile(Request.SavedCommands,
                   [&](raw_ostream &OS) { OS << *Commands; });
}

void printSetupHelp(raw_ostream &OS) {
  OS << R"(culint setup-py checks a PyTorch extension. It runs the project's setup.py, takes
down the commands that would compile and link, and runs none of them. It needs
PyTorch and the CUDA Toolkit's headers, but no GPU.

Usage:
  culint setup-py [OPTIONS]            check what ./setup.py builds
  culint setup-py [OPTIONS] FOLDER     the same for another setup.py
  culint setup-py [OPTIONS] FILE...    check some of its sources
)";
  printOptions(OS, setupOptions());
  OS << "\nExit status: 0 clean, 1 findings, 2 could not check.\n";
}

} // namespace culint
