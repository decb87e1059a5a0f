#ifndef CULINT_DRIVER_PREPARATION_H
#define CULINT_DRIVER_PREPARATION_H

#include "Driver/Costs.h"
#include "Driver/PrefixPlan.h"
#include "Driver/Workers.h"

namespace culint {

/// Chooses and builds the precompiled headers for the units of one run.
class Preparation {
public:
  Preparation(Cache &Entries, const FileSystem &Disk, WorkerPool &Workers,
              Costs &Spent)
      : Store(Entries, Disk), Disk(Disk), Workers(Workers), Spent(Spent) {}

  void prepare(llvm::MutableArrayRef<SurveyedUnit> Units, unsigned Jobs);

  /// For a worker. Adds the lists that the parse will depend on.
  Precompiled forView(const SurveyedUnit &Each, std::optional<GpuArch> Arch,
                      std::vector<std::string> &Conditions);

private:
  using IfMissing = PrefixStore::IfMissing;

  void survey(llvm::MutableArrayRef<SurveyedUnit> Units, unsigned Jobs);
  void build(llvm::MutableArrayRef<SurveyedUnit> Units,
             std::optional<size_t> SurveyedUnit::*Choice,
             std::vector<size_t> &DeviceSharers);
  /// Builds nothing.
  Precompiled existingFor(const SurveyedUnit &Each, std::optional<GpuArch> Arch,
                          const Preamble *Includes);

  PrefixStore Store;
  const FileSystem &Disk;
  WorkerPool &Workers;
  Costs &Spent;

  std::vector<Prefix> Prefixes;
  std::vector<Preamble> Preambles;
  /// Beside those: how many of their units have device views.
  std::vector<size_t> PrefixSharers, PreambleSharers;
};

} // namespace culint

#endif
