// clang-tidy's suppressing comments.

#ifndef CULINT_SUPPRESS_NOLINT_H
#define CULINT_SUPPRESS_NOLINT_H

#include "Rules/Rule.h"
#include "Suppress/Sources.h"

namespace culint {

class Nolints {
public:
  /// \p Compiled are the places of those that the build compiles, sorted.
  Nolints(Sources &Files, ArrayRef<Location> Compiled)
      : Files(Files), Compiled(Compiled) {}

  /// If a comment suppresses \p F, the reason that it gives; it may be empty.
  std::optional<std::string> suppress(const Finding &F);

  /// What is wrong with the compiled comments that are meant for culint, after
  /// all findings of the rules \p RulesRun have been offered.
  std::vector<Note> findStale(ArrayRef<const Rule *> RulesRun);

private:
  struct Directive {
    /// What follows the common word: nothing, NEXTLINE, BEGIN or END.
    StringRef Form;
    Location Where;
    uint32_t CommentLine = 0;
    /// The lines that it covers.
    uint32_t First = 1, Last = 0;
    bool IsUnpaired = false;
    /// The patterns of rules, with whether each has suppressed a finding.
    SmallVector<std::pair<StringRef, bool>, 1> Rules;
    StringRef Reason;
  };

  struct Lines {
    Name File;
    uint32_t First, Last;
  };

  static std::optional<Directive> parse(StringRef Text);
  static void pairUp(std::vector<Directive> &All);
  std::vector<Directive> &directivesIn(Name File);
  /// In the files that have such comments.
  ArrayRef<Lines> definitionsOf(StringRef Macro);

  Sources &Files;
  ArrayRef<Location> Compiled;
  std::optional<StringMap<std::vector<Lines>>> Macros;
  std::map<Name, std::vector<Directive>> Known;
};

} // namespace culint

#endif
