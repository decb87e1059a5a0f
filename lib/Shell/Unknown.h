// Text that only running a script would give, such as what `$(date)` prints.
//
// It stands in a string as a marker that carries its own explanation, so it
// passes through variables, arguments and nested scripts like any other text.

#ifndef CULINT_SHELL_UNKNOWN_H
#define CULINT_SHELL_UNKNOWN_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint::shell {

struct Unknown {
  enum class Kind : char {
    /// What the command Subject prints.
    Output = 'o',
    /// Anything else; Subject is a phrase, such as "the value of '${n}'".
    Other = 'x',
  };
  Kind K = Kind::Other;
  std::string Subject;

  /// It has no white space, so it stays within one word.
  std::string marker() const;
  /// "the value of '$(date)'".
  std::string phrase() const;
};

inline constexpr char MarkerStart = '\x01', MarkerEnd = '\x02';

inline bool hasUnknown(StringRef Text) { return Text.contains(MarkerStart); }

/// The marker for the variable that `${Spelling}` reads. \p Why is a clause.
std::string unknownValue(StringRef Spelling, const Twine &Why = "");

std::vector<Unknown> unknownsIn(StringRef Text);
std::string withoutUnknowns(StringRef Text);

} // namespace culint::shell

#endif
