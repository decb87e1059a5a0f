// Decides whether what a script leaves open matters to a tool's command.

#ifndef CULINT_BUILD_DOUBTS_H
#define CULINT_BUILD_DOUBTS_H

#include "Shell/Script.h"

#include "llvm/ADT/StringSet.h"

namespace culint {

struct KnownArguments {
  /// With no markers, and without the words that were nothing else.
  std::vector<std::string> Words;
  /// The substitutions that are left out at the cost of a note: they print a
  /// library's flags, or the value of an option that chooses no code.
  std::vector<std::string> NotRun;
  /// A phrase for the first other unknown, which may be any flag or file.
  std::string Doubt;
};

KnownArguments separateUnknowns(const Command &C);

/// The directory in which \p C's files are, among those that it may run in. It
/// is an unknown if they are in several. \p Made has the outputs so far.
std::string settleDirectory(const Command &C, const llvm::StringSet<> &Made);

} // namespace culint

#endif
