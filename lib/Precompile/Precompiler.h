#ifndef CULINT_PRECOMPILE_PRECOMPILER_H
#define CULINT_PRECOMPILE_PRECOMPILER_H

#include "Precompile/PrefixPlan.h"
#include "Workers/Costs.h"
#include "Workers/WorkerPool.h"

namespace culint {

/// Chooses and builds the precompiled headers for the units of one run.
class Precompiler {
public:
  Precompiler(Cache &Entries, const FileSystem &Disk, WorkerPool &Workers,
              Costs &Spent)
      : Store(Entries, Disk), Disk(Disk), Workers(Workers), Spent(Spent) {}

  /// The functions below take an index into \p Planned.
  void prepare(ArrayRef<const Unit *> Planned, unsigned Jobs);

  /// For a worker.
  Precompiled forView(size_t Index, std::optional<GpuArch> Arch,
                      Dependencies &Into);
  bool hasPrecompiled(size_t Index) const;
  /// Grows with the time that the unit will take.
  uint64_t weightOf(size_t Index) const;

private:
  using IfMissing = PrefixStore::IfMissing;

  /// The plan for the host's views, or for the device's.
  struct Side {
    bool IsDevice = false;
    /// Beside the units.
    std::vector<PlannedView> Views;
    std::vector<Prefix> Prefixes;
    std::vector<Preamble> Preambles;

    std::optional<GpuArch> mainArch(const PlannedView &View) const;
    const Prefix *prefixOf(const PlannedView &View) const;
    const Preamble *preambleOf(const PlannedView &View) const;
  };

  void survey(unsigned Jobs);
  void buildPrefixes();
  void buildPreambles();
  void build(std::optional<Prefix> P, const Preamble *Includes, const Unit &U,
             std::optional<GpuArch> Arch);

  PrefixStore Store;
  const FileSystem &Disk;
  WorkerPool &Workers;
  Costs &Spent;

  std::vector<SurveyedUnit> Units;
  Side Host, Device{.IsDevice = true};
};

} // namespace culint

#endif
