// Library headers that are precompiled once, for all units that include them.
// A prefix has none of the project's code, so it outlasts every edit.

#ifndef CULINT_DRIVER_PREFIX_H
#define CULINT_DRIVER_PREFIX_H

#include "Driver/Cache.h"
#include "Frontend/Frontend.h"

namespace culint {

struct Prefix {
  /// A digest of all settings but the project's macros and include folders.
  std::string Family;
  /// The `-D` and `-U` flags that the headers look at.
  std::vector<std::string> Macros;
  /// As they are included, and where that leads.
  std::vector<Name> Spellings, Paths;

  void fields(auto &Visit) { Visit(Family, Macros, Spellings, Paths); }
};

/// The macro that a flag defines or undefines; empty for any other flag.
StringRef macroOf(StringRef Flag);

class PrefixStore {
public:
  PrefixStore(Cache &Entries, FileSystem Disk)
      : Entries(Entries), Disk(std::move(Disk)) {}

  std::string familyOf(const Unit &U) const;

  /// Those that earlier runs have built for the host's view, and that hold.
  std::vector<Prefix> existing();

  struct Built {
    Prefix Of;
    bool IsForHost = true;
    bool IsFit = false;
    std::vector<Name> LookedUp;
    /// The list of its inputs, and the hash of the precompiled file.
    std::string Inputs;
    uint64_t Stamp = 0;

    void fields(auto &Visit) {
      Visit(Of, IsForHost, IsFit, LookedUp, Inputs, Stamp);
    }
  };

  /// Builds \p P for units like \p U, unless that is done. For a worker; of
  /// several that ask at once, one builds and the others wait.
  Built ensure(const Prefix &P, const Unit &U, std::optional<GpuArch> Arch);

  /// The file to parse \p U's view with, or nothing if one of \p U's own
  /// folders hides a header. Adds the lists that the parse will depend on.
  std::string use(const Prefix &P, const Unit &U, std::optional<GpuArch> Arch,
                  std::vector<std::string> &Conditions);

  bool has(const Prefix &P, std::optional<GpuArch> Arch) {
    return find(keyOf(P, Arch)).has_value();
  }

  /// Checks \p P's inputs now, so that the workers need not each do so.
  void preload(const Prefix &P) { find(keyOf(P, std::nullopt)); }

private:
  std::string keyOf(const Prefix &P, std::optional<GpuArch> Arch) const;
  std::optional<Built> find(StringRef Key);

  Cache &Entries;
  FileSystem Disk;
};

} // namespace culint

#endif
