#ifndef CULINT_BUILD_STEPLOG_H
#define CULINT_BUILD_STEPLOG_H

#include "Build/Steps.h"
#include "Build/Tools.h"

#include "llvm/ADT/StringSet.h"

namespace culint {

/// Collects a build's steps. A command that compiles becomes an Invocation, or
/// is recorded as unread with the reason.
class StepLog {
public:
  explicit StepLog(StringRef ScriptName) : ScriptName(ScriptName) {}

  /// \p C starts with the tool.
  Error addToolCommand(Tool T, const Command &C);
  /// Of `cp`, `mv`, `install` or `ln`.
  void addCopy(StringRef Directory, ArrayRef<std::string> Arguments,
               bool IsLink);
  void addAlias(const std::string &New, const std::string &Old);
  void noteUnknownCompiler(const std::string &Program) {
    Steps.UnknownCompilers.push_back(Program);
  }

  void refuse(const Command &C, const std::string &Why);
  /// \p Doubt is a phrase for what is not known.
  void refuseForDoubt(const Command &C, StringRef Doubt) {
    refuse(C, explain(C, Doubt));
  }

  struct Mark {
    size_t Invocations, Unread, Notes, UnknownCompilers, Alternatives;
  };
  Mark mark() const;
  void rollBack(const Mark &To);

  /// The files that the steps so far make.
  const llvm::StringSet<> &outputs() const { return Outputs; }
  BuildSteps finish() &&;

  /// The file that the commands' lines are of, if any; "-" is standard input.
  std::string ScriptName;

private:
  /// A step under a test that cannot be decided.
  struct Alternative {
    size_t Step = 0;
    std::string Output;
    Command Read;
    std::string Place;
  };

  std::string place(const Command &C) const;
  std::string explain(const Command &C, StringRef Doubt) const;

  BuildSteps Steps;
  llvm::StringSet<> Outputs;
  std::vector<Alternative> Alternatives;
};

} // namespace culint

#endif
