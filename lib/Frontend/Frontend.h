// What the rest of culint asks of Clang. All but parseSettings is meant for a
// worker process: Clang may crash or hang.

#ifndef CULINT_FRONTEND_FRONTEND_H
#define CULINT_FRONTEND_FRONTEND_H

#include "Build/Project.h"
#include "Facts/Facts.h"
#include "Frontend/FileLog.h"

#include <functional>

namespace culint {

struct Shortcuts {
  /// Leaves out the library code that cannot matter, and the views that cannot
  /// differ.
  bool SparesWork = true;
  /// The precompiled prefix for the host's view or an architecture's, if any.
  std::function<std::string(std::optional<GpuArch>)> PrefixFor;
};

/// Parses \p U, as often as its views differ.
UnitFacts extractFacts(const Unit &U, const FileSystem &Disk,
                       const Shortcuts &Allowed);

/// Units with equal settings, and the same files, have the same facts.
std::vector<std::string> parseSettings(const Unit &U);

/// Which library headers a unit includes that could as well come first: those
/// whose macros and the project's do not depend on each other's order.
struct Survey {
  struct Header {
    Name Path;
    uint32_t Size = 0;
    /// What is between the brackets, if the project's own code includes it.
    Name Spelling;
    std::vector<uint32_t> Includes;

    void fields(auto &Visit) { Visit(Path, Size, Spelling, Includes); }
  };

  /// In the order that they are first read.
  std::vector<Header> Headers;
  /// The macros of the command line that libraries look at.
  std::vector<Name> TestedMacros;
  /// The size of all other files that it reads.
  uint64_t OtherBytes = 0;
  bool DependsOnSide = false;

  void fields(auto &Visit) {
    Visit(Headers, TestedMacros, OtherBytes, DependsOnSide);
  }
};

/// Far cheaper than parsing: only directives are read, and each file once.
std::vector<Survey> surveyUnits(ArrayRef<const Unit *> Units,
                                const FileSystem &Disk);

/// Precompiles `#include <...>` of each of \p Headers for units like \p U.
/// Returns every name that this looks up on the include path, or nothing if
/// the headers are not fit to be shared.
std::optional<std::vector<Name>>
precompile(const Unit &U, std::optional<GpuArch> Arch, ArrayRef<Name> Headers,
           const FileSystem &Disk, StringRef Output);

} // namespace culint

#endif
