// The commands that only ask something, and whose answer the text or the disk
// gives: `test`, `dirname`, `which` and the like.

#ifndef CULINT_SHELL_QUERIES_H
#define CULINT_SHELL_QUERIES_H

#include "Shell/State.h"

namespace culint::shell {

enum class Status : uint8_t {
  Success,
  Failure,
  /// Of a test that cannot be decided.
  Unknown,
  /// Of any other program. A build needs it to succeed, but a script may as
  /// well be asking it something.
  LikelySuccess,
};

inline Status statusOf(bool Holds) {
  return Holds ? Status::Success : Status::Failure;
}
Status negated(Status S);

struct Answer {
  Status Exit = Status::Success;
  /// Nothing if it is not known.
  std::optional<std::string> Output;
};

/// Nothing if \p Arguments are no such command. What is in \p BuildTree may
/// differ by the time that the build asks, unless that is empty.
std::optional<Answer> answerQuery(ArrayRef<std::string> Arguments,
                                  const State &Now, StringRef BuildTree);

} // namespace culint::shell

#endif
