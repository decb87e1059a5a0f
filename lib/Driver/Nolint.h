// clang-tidy's suppressing comments.

#ifndef CULINT_DRIVER_NOLINT_H
#define CULINT_DRIVER_NOLINT_H

#include "Driver/Gather.h"
#include "Driver/Sources.h"

namespace culint {

/// Where the suppressing comments are that any of \p All compiles, sorted.
std::vector<Location> compiledNolints(ArrayRef<SharedFacts> All,
                                      const Relocation &Paths);

class Nolints {
public:
  explicit Nolints(Sources &Files) : Files(Files) {}

  /// If a comment suppresses \p F, the reason that it gives; it may be empty.
  std::optional<std::string> suppress(const Finding &F);

  /// What is wrong with those of the comments at \p Compiled that are meant for
  /// culint, after all findings of the rules \p Judged have been offered.
  std::vector<Note> findStale(ArrayRef<Location> Compiled,
                              ArrayRef<const Rule *> Judged);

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

  static std::optional<Directive> parse(StringRef Text);
  static void pairUp(std::vector<Directive> &All);
  std::vector<Directive> &directivesIn(Name File);

  Sources &Files;
  std::map<Name, std::vector<Directive>> Known;
};

} // namespace culint

#endif
