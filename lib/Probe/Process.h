// Runs other programs. LLVM's ExecuteAndWait has no working directory, and its
// time limit is one alarm for the whole process.

#ifndef CULINT_PROBE_PROCESS_H
#define CULINT_PROBE_PROCESS_H

#include "Shell/Script.h"

#include <chrono>

namespace culint::probe {

struct Completion {
  /// Standard output and error as they came, cut off if there is very much.
  std::string Output;
  /// How it ended, if not with status 0: "exit status 1", "signal SIGSEGV".
  std::string Failure;
  bool TimedOut = false;

  bool succeeded() const { return Failure.empty(); }
};

/// Runs \p C in the C locale, with its temporary files in \p Scratch unless
/// that is empty. Past \p Limit, it is killed with all that it has started. An
/// error means that it could not start or that the user interrupted.
/// Thread-safe.
Expected<Completion> execute(const Command &C, std::chrono::seconds Limit,
                             StringRef Scratch = "");

/// While one exists, Ctrl-C makes execute() stop its program and fail, so that
/// the caller can clean up. The programs have process groups of their own, and
/// would outlive us otherwise.
class InterruptScope {
public:
  InterruptScope();
  ~InterruptScope();
  InterruptScope(const InterruptScope &) = delete;
  InterruptScope &operator=(const InterruptScope &) = delete;
};

} // namespace culint::probe

#endif
