// The structure of a shell script, or of a log that has commands in it.

#ifndef CULINT_SHELL_SYNTAX_H
#define CULINT_SHELL_SYNTAX_H

#include "Support/LLVM.h"

#include <optional>
#include <vector>

namespace culint::shell {

struct Node {
  enum class Kind : uint8_t {
    /// Words, with any assignments first.
    Simple,
    /// Its children, in turn.
    Sequence,
    Subshell,
    Pipeline,
    /// The one child, joined to what comes before it in a Sequence by `&&` or
    /// `||`, or negated.
    And,
    Or,
    Not,
    /// Conditions and their bodies in turn, and perhaps an `else`.
    If,
    /// A condition and a body.
    While,
    Until,
    /// Words are the variable and its values, and the child is the body.
    For,
    /// The one word is the subject. Each child has its patterns as Words.
    Case,
    Arm,
    /// The one word is its name.
    Function,
    /// `(( ))`, with the body of a loop if it is the head of one.
    Arithmetic,

    // Whole lines that are no shell's input.
    /// What make or Ninja says, such as "make: Entering directory 'x'".
    Message,
    /// A command as `sh -x` prints it, which is expanded already.
    Traced,
    /// Its children are what could be made of a line that does not parse.
    Unparsed,
  };

  Kind K = Kind::Simple;
  /// All of it, as it is written.
  StringRef Text;
  /// With their quotes.
  std::vector<StringRef> Words;
  std::vector<Node> Children;
  std::optional<StringRef> HereDocument;
  bool RedirectsOutput = false;
};

/// A node for each line of \p Text, or for each run of lines that belong
/// together. It never fails, since a log has prose between its commands.
std::vector<Node> parse(StringRef Text);

} // namespace culint::shell

#endif
