#ifndef CULINT_KERNEL_SUMMARY_H
#define CULINT_KERNEL_SUMMARY_H

#include "Exec/Call.h"
#include "Exec/ThreadEvent.h"

#include <cstdint>
#include <vector>

namespace culint {

/// What one launch of a kernel does, as one symbolic thread.
struct KernelSummary {
  /// False for a device function that is walked alone. Which threads call it,
  /// and with what, is not known.
  bool isOfKernel() const { return Run->Kernel.S->isKernel(); }
  /// Why a check stays unknown if it needs a launch or a block that is not
  /// known.
  Cause noContext() const {
    return {Reason::NoContext, Run->Spelling, Run->Kernel.S->Where};
  }
  /// Whether \p Variable was made while the kernel was walked.
  bool isOwn(const Term &Variable) const { return Variable.Id > FirstId; }
  /// Whether an event goes by threadIdx or blockIdx along \p Axis, from 0 to 5.
  bool uses(size_t Axis) const;
  /// Visits each offset, each stored value and each of the kernel's own
  /// conditions.
  void forEachTerm(function_ref<void(const Term *)> Visit) const;
  /// The assumptions of \p Path that the kernel has made, latest first.
  SmallVector<const Assumption *, 8> guardsOf(PathCondition Path) const {
    return assumptionsOf(Path, lengthOf(Run->Path));
  }
  /// Equal for two launches that differ only in the names of their variables
  /// and buffers.
  uint64_t fingerprint() const;

  const Launch *Run = nullptr;
  std::vector<ThreadEvent> Events;
  /// The Id of the last term from before the launch.
  uint32_t FirstId = 0;
  /// Of the architecture that it is for, as Module::findInView takes it.
  unsigned DeviceView = 0;
};

} // namespace culint

#endif
