#ifndef CULINT_FIXES_EDITSET_H
#define CULINT_FIXES_EDITSET_H

#include "Rules/Fix.h"

#include <map>

namespace culint {

/// The edits of fixes that can be made together.
class EditSet {
public:
  /// Takes all of \p F, or none of it if it meets an edit of another fix. An
  /// edit that two fixes share is made once.
  bool add(const Fix &F);

  /// Each file's edits, in order of place.
  const std::map<Name, std::vector<Edit>> &byFile() const { return Files; }

private:
  std::map<Name, std::vector<Edit>> Files;
};

/// \p Text after \p Edits, which are in order of place. Every other byte is
/// kept. It is an error if they were made for another text. \p Offsets gets
/// where the text of each begins and ends in the result.
Expected<std::string>
applyEdits(StringRef Text, ArrayRef<Edit> Edits,
           std::vector<std::pair<size_t, size_t>> *Offsets = nullptr);

bool isSameEdit(const Edit &A, const Edit &B);

/// Says that \p File is no longer what its fixes were made for.
std::string changedSinceAnalysis(Name File);

} // namespace culint

#endif
