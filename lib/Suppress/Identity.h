// How a finding is known again after edits, and in another checkout.

#ifndef CULINT_SUPPRESS_IDENTITY_H
#define CULINT_SUPPRESS_IDENTITY_H

#include "Rules/Rule.h"
#include "Suppress/Sources.h"

namespace culint {

/// What stays of one cause of a finding when lines move. The message does not:
/// it has paths, and may be reworded.
struct Identity {
  struct Site {
    /// From the project's top folder.
    std::string Path;
    /// As an Outline names it.
    std::string Function;
    bool operator==(const Site &) const = default;
  };

  std::string RuleId, Pattern;
  Site At;
  /// Its line, without indentation or comments.
  std::string Code;
  /// A hash of the lines on either side, which tells equal lines apart.
  std::string Neighbours;
  /// The functions on its Route, and the line where that starts.
  std::vector<Site> Via;
  std::string Origin;

  static Identity of(const Finding &F, StringRef Root, Sources &Files);
};

/// Which of \p Found are among \p Known, which are of an earlier state of \p
/// Files. Each there stands for one, and is taken out once it has.
std::vector<bool> matchIdentities(ArrayRef<Identity> Found,
                                  std::vector<Identity> &Known, StringRef Root,
                                  Sources &Files);

/// Gives each of \p Findings, which are sorted, its fingerprint.
void setFingerprints(llvm::MutableArrayRef<Finding> Findings, StringRef Root,
                     Sources &Files);

/// \p Line without its comments, and without spaces at either end.
std::string codeOf(StringRef Line);
std::string withoutSpaces(StringRef Code);
std::string shortDigest(StringRef Text, size_t Digits = 8);
/// Whether the file that had \p Path from \p Root has been moved or deleted.
bool isGone(StringRef Path, StringRef Root);

/// A generated line may be megabytes long.
inline constexpr size_t MaxCodeBytes = 240;

} // namespace culint

#endif
