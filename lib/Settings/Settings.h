// A project's `.culint.yaml`.

#ifndef CULINT_SETTINGS_SETTINGS_H
#define CULINT_SETTINGS_SETTINGS_H

#include "Facts/OwnFunctions.h"
#include "Rules/InputLimits.h"
#include "Rules/Rule.h"
#include "Settings/PathPattern.h"

namespace culint {

struct Settings {
  /// What relative paths start from.
  std::string Folder;
  DenseMap<const Rule *, bool> Chosen;
  DenseMap<const Rule *, Level> Levels;
  /// As in CheckResult.
  std::optional<Level> FailsOn = Level::Warning;
  /// Nothing to pass over them.
  std::optional<Level> StaleNolints = Level::Warning;
  std::vector<PathPattern> Excluded;
  /// As nvcc spells them.
  std::vector<std::string> Flags;
  std::string Baseline;
  OwnFunctions Own;
  InputLimits Limits;

  bool excludes(StringRef Path) const {
    return llvm::any_of(Excluded,
                        [&](const PathPattern &P) { return P.matches(Path); });
  }
};

/// Reads \p Text, the contents of \p Path, with paths taken from \p Folder.
Expected<Settings> parseSettingsFile(StringRef Text, StringRef Path,
                                     StringRef Folder);

} // namespace culint

#endif
