#include "Git/Git.h"

#include "Support/Error.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

namespace culint {

namespace sys = llvm::sys;

Expected<std::unique_ptr<TemporaryFile>> scratchFile(StringRef Text) {
  auto File = TemporaryFile::create(inTemporaryFolder("culint-"), 0600);
  if (std::error_code Failed =
          File ? (*File)->write([&](raw_ostream &OS) { OS << Text; })
               : File.getError())
    return makeError("cannot write a temporary file: " + Failed.message());
  return std::move(*File);
}

Expected<std::string> runGit(StringRef Top, ArrayRef<StringRef> Arguments,
                             int WorstStatus, StringRef Input) {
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
  // Outside a repository, the user's settings for diffs could only get in the
  // way: a relative diff.orderFile is not found there.
  if (Top.empty())
    llvm::append_values(Variables, "GIT_DIR=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
                        "GIT_CONFIG_GLOBAL=/dev/null");
  // In a hook, git's variables are of a repository that may not be this one.
  for (char **It = environ; *It; ++It)
    if (StringRef Variable = *It;
        (Variable.starts_with("GIT_CONFIG") && !Top.empty()) ||
        !(Variable.starts_with("GIT_") || Variable.starts_with("LC_ALL=")))
      Variables.push_back(Variable);

  std::unique_ptr<TemporaryFile> Given, Output, Errors;
  for (auto *File : {&Given, &Output, &Errors})
    if (Error E = scratchFile(File == &Given ? Input : "").moveInto(*File))
      return E;
  std::string Failure;
  int Status = sys::ExecuteAndWait(
      *Git, Line, Variables, {Given->Path, Output->Path, Errors->Path},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Failure);
  if (Status < 0)
    return makeError("cannot run git: " + Failure);
  auto Printed = llvm::MemoryBuffer::getFile(
      Status > WorstStatus ? Errors->Path : Output->Path);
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
