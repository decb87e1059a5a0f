#ifndef CULINT_RULES_THREADCHECK_H
#define CULINT_RULES_THREADCHECK_H

#include "Kernel/KernelAnalysis.h"
#include "Rules/Check.h"

#include <string>
#include <vector>

namespace culint {

/// A check of what the threads of a launch do to each other.
class ThreadCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

protected:
  /// Reports at \p Place, unless its line has had its finding. After \p Notes
  /// come the calls that lead there, and the launch. A fault that depends on
  /// the launch's arguments has a \p Route.
  Finding *reportAt(const KernelAnalysis &Threads, const LaunchWitness &Witness,
                    StringRef Pattern, const Site &Place, const Twine &Message,
                    std::vector<Note> Notes, std::string Help,
                    std::vector<Location> Route = {});
  /// Counts a check of each event that \p Matches, as the searches have left
  /// it.
  void concludeAll(const KernelAnalysis &Threads,
                   function_ref<bool(const ThreadEvent &)> Matches);
  /// Counts each as unknown, if there is no block to evaluate it in.
  void concludeUnchecked(KernelAnalysis &Threads,
                         function_ref<bool(const ThreadEvent &)> Matches);
};

/// "thread 5", or "thread (5, 1)" in a block with rows.
std::string describeThread(const LaunchWitness &Witness,
                           const ThreadWitness &Who);
/// Likewise, with " of block 1".
std::string describeThreadInGrid(const LaunchWitness &Witness,
                                 const ThreadWitness &Who);
/// "reads", "writes" or "updates".
StringRef verbOf(const ThreadEvent &Access);
/// "'tile' at byte 16", for what \p Who comes to.
std::string describePlace(const ThreadWitness &Who);
/// The suppression that a divergent barrier gives to the races of its kernel.
std::string barrierDiverges(const KernelSummary &Kernel);

/// Likewise that of a slot which a thread has left unwritten, to its barriers.
inline std::string slotIsUnwritten(const KernelSummary &Kernel) {
  return "a slot is unwritten where " + barrierDiverges(Kernel);
}

} // namespace culint

#endif
