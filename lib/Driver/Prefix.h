// Headers that are precompiled once, for all units that include them.

#ifndef CULINT_DRIVER_PREFIX_H
#define CULINT_DRIVER_PREFIX_H

#include "Driver/Cache.h"
#include "Frontend/Frontend.h"

namespace culint {

/// Has only libraries, so it outlasts every edit.
struct Prefix {
  /// A digest of all settings but the project's macros and include folders.
  std::string Family;
  /// The `-D` and `-U` flags that the headers look at.
  std::vector<std::string> Macros;
  /// As they are included, and where that leads.
  std::vector<Name> Spellings, Paths;

  void fields(auto &Visit) { Visit(Family, Macros, Spellings, Paths); }
};

/// The leading includes of units with equal flags, the project's own among
/// them. It goes on top of their prefix.
using Preamble = std::vector<Name>;

/// What the units of one preamble have in common.
std::vector<std::string> sharedSettings(Unit U);

/// The macro that a flag defines or undefines; empty for any other flag.
StringRef macroOf(StringRef Flag);

/// Of several workers that ask for a file at once, one builds it and the others
/// wait.
class PrefixStore {
public:
  PrefixStore(Cache &Entries, FileSystem Disk)
      : Entries(Entries), Disk(std::move(Disk)) {}

  std::string familyOf(const Unit &U) const;

  /// Those that earlier runs have built for the host's view, and that hold.
  std::vector<Prefix> existing();

  enum class IfMissing : uint8_t { Build, DoWithout };

  /// What to parse \p U's view with; nothing if \p P is not fit for it, or one
  /// of \p U's own folders hides a header. Adds the lists that the parse will
  /// depend on.
  Precompiled use(const Prefix &P, const Unit &U, std::optional<GpuArch> Arch,
                  IfMissing Then, std::vector<std::string> &Conditions);

  /// Likewise; \p Base is the answer for the prefix, and stands if \p Includes
  /// cannot be had.
  Precompiled use(const Preamble &Includes, Precompiled Base, const Unit &U,
                  std::optional<GpuArch> Arch, IfMissing Then,
                  std::vector<std::string> &Conditions);

private:
  struct Built {
    /// Only for a prefix of the host's view.
    std::optional<Prefix> Of;
    std::vector<Name> LookedUp;
    ProjectCode Code;
    /// The list of its inputs.
    std::string Inputs;
    /// The hash of the precompiled file; zero if the headers are not fit.
    uint64_t Stamp = 0;

    void fields(auto &Visit) { Visit(Of, LookedUp, Code, Inputs, Stamp); }
  };
  using Compile =
      function_ref<std::optional<PrecompiledHeaders>(const FileSystem &)>;

  std::optional<Built> obtain(const std::string &Key, IfMissing Then,
                              std::optional<Prefix> Of, Compile Make);
  std::optional<Built> find(StringRef Key);
  std::string fileOf(const Built &Made) const;
  bool isHidden(const Built &Made, const Unit &U, std::vector<FileUse> &Absent);

  Cache &Entries;
  FileSystem Disk;
};

} // namespace culint

#endif
