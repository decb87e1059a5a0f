#include "Driver/Git.h"

#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <unistd.h>

namespace culint {

namespace sys = llvm::sys;

ScratchFile::ScratchFile() {
  if (!sys::fs::createTemporaryFile("culint", "", Path))
    sys::RemoveFileOnSignal(Path);
}

ScratchFile::~ScratchFile() {
  (void)sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

Expected<std::string> runGit(StringRef Top, ArrayRef<StringRef> Arguments,
                             int WorstStatus) {
  llvm::ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    return makeError("git is not on PATH");
  std::vector<StringRef> Line = {"git", "--no-pager",
                                 "-c",  "core.fsmonitor=",
                                 "-c",  "core.hooksPath=/dev/null",
                                 "-C",  Top.empty() ? "/" : Top};
  llvm::append_range(Line, Arguments);
  // A partial clone would fetch what it lacks, by the means that it names.
  std::vector<StringRef> Variables = {"GIT_NO_LAZY_FETCH=1",
                                      "GIT_ALLOW_PROTOCOL=none",
                                      "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"};
  if (Top.empty())
    Variables.emplace_back("GIT_DIR=/dev/null");
  // In a hook, git's variables are of a repository that may not be this one.
  for (char **It = environ; *It; ++It)
    if (StringRef Variable = *It;
        Variable.starts_with("GIT_CONFIG") ||
        !(Variable.starts_with("GIT_") || Variable.starts_with("LC_ALL=")))
      Variables.push_back(Variable);

  ScratchFile Output, Errors;
  std::string Failure;
  int Status = sys::ExecuteAndWait(
      *Git, Line, Variables, {"", Output.Path.str(), Errors.Path.str()},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Failure);
  if (Status < 0)
    return makeError("cannot run git: " + Failure);
  auto Printed = llvm::MemoryBuffer::getFile(
      Status > WorstStatus ? Errors.Path : Output.Path);
  if (!Printed)
    return makeError("cannot read git's output: " +
                     Printed.getError().message());
  StringRef Text = (*Printed)->getBuffer();
  if (Status <= WorstStatus)
    return Text.str();
  StringRef Said = Text.split("fatal: ").second;
  return makeError("git: " + (Said.empty() ? Text : Said).split('\n').first);
}

} // namespace culint
