// From a word as it is written to the arguments that it stands for.

#ifndef CULINT_SHELL_EXPANDER_H
#define CULINT_SHELL_EXPANDER_H

#include "Shell/State.h"

namespace culint::shell {

/// Expands the words of one command. Patterns for files are left as they are.
class Expander {
public:
  /// \p OutputOf gives what a command substitution prints.
  Expander(State &Now, function_ref<std::string(StringRef)> OutputOf)
      : Now(Now), OutputOf(OutputOf) {}

  /// None, one or several for each word.
  Strings fields(ArrayRef<StringRef> Words);
  /// As the value of an assignment is expanded: it is not split.
  std::string text(StringRef Word);
  void assign(StringRef Assignment);

  bool isTooLong() const;
  /// The last variable that was read and had no value.
  std::string Unset;

private:
  class Fields;

  void expand(StringRef Word, bool InQuotes, Fields &Into);
  size_t expandDollar(StringRef Text, bool InQuotes, Fields &Into);
  void expandBraced(StringRef Inside, bool InQuotes, Fields &Into);
  std::optional<Strings> valueOf(StringRef Variable);
  void insert(const Strings &Items, bool InQuotes, Fields &Into);

  State &Now;
  function_ref<std::string(StringRef)> OutputOf;
  size_t ExpandedBytes = 0;
};

/// \p Word of `sh -x`'s output, where nothing is left to expand.
std::string withoutQuotes(StringRef Word);

} // namespace culint::shell

#endif
