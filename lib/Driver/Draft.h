// The steps of checking one unit as it is typed. The rest of the project counts
// as not analysed, so each finding is still a proof. Clang runs in the caller's
// process.

#ifndef CULINT_DRIVER_DRAFT_H
#define CULINT_DRIVER_DRAFT_H

#include "Driver/Driver.h"
#include "Frontend/Resume.h"

namespace culint {

/// One view of a unit.
struct DraftView {
  /// Encoded.
  std::string Facts;
  /// As in ParsedView.
  bool DependsOnSide = false, LooksOld = false;
  /// The resolved paths of the files that were read, and of a missing header.
  std::vector<std::string> Inputs;
  /// The offsets of the stops on the way.
  std::vector<size_t> Stops;

  static DraftView failed(const Twine &Why);

  void fields(auto &Visit) {
    Visit(Facts, DependsOnSide, LooksOld, Inputs, Stops);
  }
};

/// Parses a unit of \p Built as parseWithStops does. \p File is among the
/// overlays.
DraftView parseDraft(const Project &Built, UnitId Id, const ViewSpec &Spec,
                     StringRef File, const CheckOptions &Options,
                     function_ref<void(const Stop &)> OnStop);

/// As checkProject, and only that unit can be incomplete.
Expected<CheckResult> analyseDraft(Project Built, UnitId Id,
                                   const DraftView &Host,
                                   const std::optional<DraftView> &Device,
                                   CheckOptions Options);

/// The unit to check \p File through: the nearest that includes it, and a CUDA
/// unit if there is one.
std::optional<UnitId> findIncluder(const Project &Built, StringRef File,
                                   const CheckOptions &Options);

/// All of \p P's units, in that order of preference.
std::vector<UnitId> unitsNear(const Project &P, StringRef File);

/// The rules that take little time however large a program is.
ArrayRef<const Rule *> rulesWithoutFlow();

} // namespace culint

#endif
