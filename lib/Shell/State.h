// What a shell knows between two commands.

#ifndef CULINT_SHELL_STATE_H
#define CULINT_SHELL_STATE_H

#include "Shell/Script.h"

#include <map>
#include <optional>

namespace culint::shell {

using Strings = std::vector<std::string>;

/// A plain variable is an array of one, and `@` holds the arguments. What the
/// script has not set comes from culint's own environment.
class Variables {
public:
  explicit Variables(std::shared_ptr<const Environment> Inherited);

  /// Nothing if it is not set.
  std::optional<Strings> lookup(StringRef Variable) const;
  void set(StringRef Variable, std::optional<Strings> Value);
  void exportFromNowOn(StringRef Variable);
  /// Null if the script has exported nothing.
  const std::shared_ptr<const Environment> &exported() const {
    return Exported;
  }

  /// From here on, a variable that seems unset is unknown. \p Why is a clause.
  void doubtUnset(std::string Why) { WhyUnsetIsUnknown = std::move(Why); }

  /// Those that \p Other has otherwise become unknown. Returns whether any did.
  bool join(const Variables &Other, StringRef Why);

private:
  std::map<std::string, std::optional<Strings>, std::less<>> Values;
  std::shared_ptr<const Environment> Exported;
  std::string WhyUnsetIsUnknown;
};

struct State {
  Variables Vars;
  /// It has an unknown's marker after a `cd` that may not have run.
  std::string Directory;
  /// Where `cd -` and `popd` go.
  std::string PreviousDirectory;
  Strings PushedDirectories;
  /// As in Command.
  std::shared_ptr<const std::vector<OtherDirectory>> OtherDirectories;

  void changeDirectory(StringRef To);
  /// For either of two paths, which part at \p Line. Returns whether it
  /// changed.
  bool join(const State &Other, unsigned Line);
};

} // namespace culint::shell

#endif
