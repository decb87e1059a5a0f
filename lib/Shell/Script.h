// Reads shell text as data, to learn which programs it would run.
//
// This is no whole shell. It follows what a script's text and the disk decide,
// and marks the rest as unknown (Unknown.h), so that no caller has to guess.

#ifndef CULINT_SHELL_SCRIPT_H
#define CULINT_SHELL_SCRIPT_H

#include "Support/LLVM.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace culint {

/// The variables that a script has exported, on top of culint's own.
using Environment = StringMap<std::string>;
std::optional<std::string> lookupIn(const Environment *Exported,
                                    StringRef Variable);

/// Where else a command may run, since the text does not always say.
struct OtherDirectory {
  enum class Reason : uint8_t {
    /// The last make that printed no folder was sent there, or an earlier one.
    LatestMake,
    EarlierMake,
    /// A `cd` led there, which lasts in a script but not in make's output.
    EarlierLine,
  };
  std::string Path;
  Reason Why = Reason::EarlierLine;
};

/// One run of one program. Every kind of build reduces to a list of these.
struct Command {
  /// These two may hold the markers of Unknown.h.
  std::string Directory;
  std::vector<std::string> Arguments;
  /// The CMake target whose recipe it is in, if the build says.
  std::string CMakeTarget;
  /// The source that a compilation database says it compiles.
  std::string Compiles;
  /// From 1, in the text that it was read from; zero for none.
  unsigned Line = 0;
  /// The last variable that it reads and that has no value.
  std::string Unset;
  std::shared_ptr<const Environment> Exported;
  std::shared_ptr<const std::vector<OtherDirectory>> OtherDirectories;
  /// It is under a test that cannot be decided.
  bool MayNotRun = false;
  /// The build tool runs it when it is given no target.
  bool IsInDefaultBuild = true;
  /// Its variables or loops expand past the limit, and the script was read no
  /// further.
  bool IsTooLong = false;
};

/// How a script is started.
struct ScriptCall {
  /// From `$0` on.
  std::vector<std::string> Arguments;
  std::shared_ptr<const Environment> Exported;
  /// The user has named it, so it may as well be a log.
  bool IsOutermost = false;
};

/// The commands of a shell script, of a build's log, or of the output of `make
/// -n` or `sh -x`. Make gives each line a shell of its own, so unless the text
/// is plainly a script, a `cd` lasts beyond its line only if it ends that line.
std::vector<Command> splitScript(StringRef Script, StringRef Directory,
                                 const std::optional<ScriptCall> &Call = {});

/// What a shell makes of \p Text as the arguments of a command.
std::vector<std::string> splitWords(StringRef Text);

/// What a shell splits into \p Words. Patterns such as `*.cu` stay patterns.
std::string joinForShell(ArrayRef<std::string> Words);

/// Whether \p Program is `sh` or one of its kin.
bool isShell(StringRef Program);

} // namespace culint

#endif
