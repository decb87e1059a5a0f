// Headers that are precompiled once, for all units that include them.

#ifndef CULINT_PRECOMPILE_PREFIX_H
#define CULINT_PRECOMPILE_PREFIX_H

#include "Cache/Cache.h"
#include "Frontend/Frontend.h"

namespace culint {

/// Has only libraries, so it outlasts every edit. It is precompiled in layers:
/// each is a prefix itself, which others may share.
struct Prefix {
  /// A digest of all settings but the project's macros and include folders.
  std::string Family;
  bool IsForDevice = false;
  /// The `-D` and `-U` flags that the headers look at.
  std::vector<std::string> Macros;
  /// As they are included, and where that leads.
  std::vector<Name> Spellings, Paths;
  /// How many of those each prefix below it has, the lowest first.
  std::vector<uint32_t> Below;

  /// The prefix that has \p Depth layers below it.
  Prefix upTo(size_t Depth) const;

  void fields(auto &Visit) {
    Visit(Family, IsForDevice, Macros, Spellings, Paths, Below);
  }
};

/// The leading includes of units with equal flags, the project's own among
/// them. It goes on top of their prefix.
using Preamble = std::vector<Name>;

/// What the units of one preamble have in common.
std::vector<std::string> sharedSettings(Unit U);

/// The macro that a flag defines or undefines; empty for any other flag.
StringRef macroOf(StringRef Flag);

/// What a unit's facts hold by.
struct Dependencies {
  /// The keys of the lists that its precompiled files hold by.
  std::vector<std::string> Lists;
  FileLog Own;
};

/// Of several workers that ask for a file at once, one builds it and the others
/// wait.
class PrefixStore {
public:
  PrefixStore(Cache &Entries, FileSystem Disk)
      : Entries(Entries), Disk(std::move(Disk)) {}

  std::string familyOf(const Unit &U) const;

  /// Those that earlier runs have built for the host's view or the newest
  /// architecture's, and that hold.
  std::vector<Prefix> existing();

  enum class IfMissing : uint8_t { Build, DoWithout };

  /// What to parse \p U's view with: the layers of \p P and then \p Includes,
  /// either of which may be null, up to the first that is missing or not fit,
  /// or has a header that one of \p U's own folders hides.
  Precompiled use(const Prefix *P, const Preamble *Includes, const Unit &U,
                  std::optional<GpuArch> Arch, IfMissing Then,
                  Dependencies &Into);

private:
  struct Built {
    /// Only for a prefix that existing() lists.
    std::optional<Prefix> Of;
    /// The stamp of the layer below, if any.
    uint64_t Base = 0;
    std::vector<Name> LookedUp;
    ProjectCode Code;
    /// The list of its inputs.
    std::string Inputs;
    /// The hash of the precompiled file; zero if the headers are not fit.
    uint64_t Stamp = 0;

    void fields(auto &Visit) { Visit(Of, Base, LookedUp, Code, Inputs, Stamp); }
  };
  using Compile =
      function_ref<std::optional<PrecompiledHeaders>(const FileSystem &)>;

  /// \p Made has what is known beforehand.
  std::optional<Built> obtain(const std::string &Key, IfMissing Then,
                              Built Made, std::vector<std::string> Conditions,
                              Compile Make);
  std::optional<Built> obtainLayer(const Prefix &P, uint64_t Base,
                                   const Unit &U, std::optional<GpuArch> Arch,
                                   IfMissing Then,
                                   ArrayRef<std::string> Conditions);
  std::optional<Built> find(StringRef Key);
  std::string keyOf(const Prefix &P, uint64_t Base,
                    std::optional<GpuArch> OlderArch) const;
  std::string fileOf(uint64_t Stamp) const;
  bool isHidden(const Built &Made, const Unit &U, FileLog &Lookups);

  Cache &Entries;
  FileSystem Disk;
};

} // namespace culint

#endif
