// What the rest of culint asks of Clang. All but parseSettings is meant for a
// worker process: Clang may crash or hang.

#ifndef CULINT_FRONTEND_FRONTEND_H
#define CULINT_FRONTEND_FRONTEND_H

#include "Build/Project.h"
#include "Facts/Facts.h"
#include "Frontend/FileLog.h"
#include "Frontend/Precompiled.h"

#include <functional>

namespace culint {

struct Shortcuts {
  /// Leaves out the library code that cannot matter, and the views that cannot
  /// differ.
  bool SparesWork = true;
  /// For the host's view or an architecture's.
  std::function<Precompiled(std::optional<GpuArch>)> PrefixFor;
};

/// Parses \p U, as often as its views differ.
UnitFacts extractFacts(const Unit &U, const FileSystem &Disk,
                       const Shortcuts &Allowed);

/// Adds the facts of one view for the device to those of the views before.
void addDeviceView(UnitFacts &Facts, UnitFacts Device);

/// Units with equal settings, and the same files, have the same facts.
std::vector<std::string> parseSettings(const Unit &U);

/// Which library headers a unit includes that could as well come first: those
/// whose macros and the project's do not depend on each other's order. Sizes
/// are weighed by how much code a file has.
struct Survey {
  struct Header {
    Name Path;
    uint32_t Size = 0;
    /// What follows `#include`, if the project's own code includes it.
    Name Spelling;
    std::vector<uint32_t> Includes;

    void fields(auto &Visit) { Visit(Path, Size, Spelling, Includes); }
  };

  /// See LeadingIncludes.
  struct Leading {
    Name Operand;
    Name Path;
    /// How many of Headers have been read by its end, and how many bytes of
    /// other libraries and of the project.
    uint32_t HeaderCount = 0;
    uint64_t LibraryBytes = 0, ProjectBytes = 0;

    void fields(auto &Visit) {
      Visit(Operand, Path, HeaderCount, LibraryBytes, ProjectBytes);
    }
  };

  /// In the order that they are first read.
  std::vector<Header> Headers;
  std::vector<Leading> Opening;
  /// The macros of the command line that libraries look at.
  std::vector<Name> TestedMacros;
  /// The size of all other files that it reads.
  uint64_t OtherBytes = 0;
  bool DependsOnSide = false;

  void fields(auto &Visit) {
    Visit(Headers, Opening, TestedMacros, OtherBytes, DependsOnSide);
  }
};

/// Far cheaper than parsing: only directives are read, and each file once.
std::vector<Survey> surveyUnits(ArrayRef<const Unit *> Units,
                                const FileSystem &Disk);

struct PrecompiledHeaders {
  SmallVector<char, 0> Bytes;
  /// Every name that they look up on the include path.
  std::vector<Name> LookedUp;
  ProjectCode Code;
};

/// Precompiles `#include` of each of \p Includes for units like \p U, on top of
/// the file \p Base if there is one. Nothing if they are not fit to be shared.
std::optional<PrecompiledHeaders>
precompile(const Unit &U, std::optional<GpuArch> Arch, ArrayRef<Name> Includes,
           StringRef Base, const FileSystem &Disk);

} // namespace culint

#endif
