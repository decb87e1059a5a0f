#ifndef CULINT_EXEC_MEMORYMODEL_H
#define CULINT_EXEC_MEMORYMODEL_H

#include "Exec/PathState.h"

namespace culint {

/// Owns the regions of one walk, and reads and writes them on the current path.
///
/// A pointer from code that is not followed gets a region of its own. If it is
/// a caller's, it aliases nothing. Any other may alias each region that has
/// *escaped*: whose address has gone where it is not followed.
class MemoryModel {
public:
  MemoryModel(ValuePool &Values, PathSolver &Solver, PathState &Now)
      : Values(Values), Solver(Solver), Now(Now) {}

  /// One with no contents, such as a function or a handle.
  Region &newRegion(Region::Kind K, Memory In = Memory::Unknown);
  Region &allocate(Memory In, const Contents &Initially);
  void setInitialContents(Region &Of, const Contents &Initially);
  /// A variable on a stack, which holds nothing until it is released.
  Region &newSlot(Memory In, int64_t Bytes);
  void release(Region &Slot);
  uint32_t lastSerial() const { return LastSerial; }
  bool hasAllocatedSince(uint32_t Serial) const {
    return LastAllocated > Serial;
  }
  Region &regionAt(size_t Index) const { return *ByIndex[Index]; }

  /// On \p State's path, or else on the current one.
  const Contents &contentsOf(const Region &R, const PathState &State);
  const Contents &contentsOf(const Region &R) { return contentsOf(R, Now); }
  Contents &edit(const Region &R, PathState &State);
  Contents &edit(const Region &R) { return edit(R, Now); }
  /// In bytes; opaque if it is not known.
  Value extentOf(const Region &R);

  /// Of \p Bits bits, \p FirstBit bits past \p Option.
  Place placeOf(const Value &Option, int64_t Bits, unsigned FirstBit = 0);
  /// Whether what is written through \p Option can be read again.
  static bool isFollowed(const Value &Option);

  void write(const Value &Address, int64_t Bits, const Value &V,
             unsigned FirstBit = 0);
  /// These take sizes in bytes that may be terms; null for one that is unknown.
  void fill(const Value &Address, const Term *Bytes, const Value &With);
  Contents extract(const Value &Address, const Term *Bytes);
  void paste(const Value &Address, const Term *Bytes, const Contents &From);

  /// Code that is not followed has had \p Address, and may have changed all
  /// that \p Bytes bytes there lead to; with zero, all of the region.
  struct Havoc {
    Cause Why;
    int64_t Bytes = 0;
    /// The pointer is to const, so only what it leads to may change.
    bool KeepsTarget = false;
    bool MayRegister = false;
  };
  void havoc(const Value &Address, const Havoc &How);
  /// From here on, all that \p V leads to may change in any epoch.
  void escape(const Value &V);
  void escapeDropped();
  void startEpoch(PathState &State) { State.Epoch = ++LastEpoch; }

  /// Of the latest code that was not followed.
  Cause LastUnseen{Reason::UnseenCode};

  /// While a kernel runs, other threads write to all but a thread's own memory.
  /// So numbers written there are forgotten, and pointers are only added.
  bool isInKernel() const { return Values.Terms.IsInKernel; }
  /// The places whose known numbers the running kernel has read, and those that
  /// it has written.
  SmallVector<std::pair<Region *, Span>, 0> KernelReads, KernelWrites;
  void noteKernelRead(Region &From, const Span &Where);
  void writeFromOtherThread(Region &To, const Span &Where);

private:
  int64_t bitsIn(const Term *Bytes);
  bool isWhole(const Value &Option, const Term *Bytes);
  /// Calls \p Change for each region that \p Address may be in.
  void
  update(const Value &Address, int64_t Bits, unsigned FirstBit,
         function_ref<void(Contents &, const Place &, bool IsCertain)> Change);
  bool mayBeSeenByOthers(const Value &Address);

  ValuePool &Values;
  PathSolver &Solver;
  PathState &Now;
  std::deque<Contents> Owned;
  std::vector<Region *> ByIndex;
  std::vector<uint32_t> FreeIndices;
  /// What an escaped region holds in each later epoch.
  DenseMap<std::pair<const Region *, uint32_t>, const Contents *> Clobbered;
  uint32_t LastSerial = 0, LastAllocated = 0, LastEpoch = 1, LastVersion = 0;
};

} // namespace culint

#endif
