#ifndef CULINT_EXEC_CALLSTACK_H
#define CULINT_EXEC_CALLSTACK_H

#include "Exec/Call.h"
#include "Exec/PersistentArray.h"
#include "Link/CallPath.h"
#include "Link/CodeCache.h"

namespace culint {

struct Site;

/// One call that is running.
struct Frame {
  Definition Function;
  Side On = Side::Host;
  const Call *Given = nullptr;
  Frame *Caller = nullptr;
  /// If it is a library's model that runs.
  const ExpandedModel *Model = nullptr;
  const Launch *Under = nullptr;
  unsigned Depth = 0;
  /// Of the chain of calls; see extendKey().
  uint64_t Key = 0;

  const Instruction *At = nullptr;
  std::vector<Value> Registers;
  SmallVector<Region *, 8> Slots;
  /// Of its caller, while it runs.
  const PersistentArray<Value> *CallersLocals = nullptr;
  /// The serial of the last region from before it began.
  uint32_t LastRegion = 0;
  /// In a kernel, once an event has needed it.
  const Site *CalledAt = nullptr;

  const Body &code() const { return *Function.S->Code; }
  Register position() const { return At - code().Instructions.data(); }
  uint64_t siteKey() const { return extendKey(Key, position()); }
  bool isProjectCode() const {
    return !Function.S->IsLibrary && !Function.S->IsImplicit;
  }
  Value operator[](Register R) const {
    return R == NoRegister ? Value::opaque() : Registers[R];
  }
};

/// Says where the execution is, in the user's terms.
class CallStack {
public:
  Side side() const { return Top ? Top->On : Side::Host; }
  const Module &module() const { return *Top->Function.In; }
  const Launch *launch() const { return Top ? Top->Under : nullptr; }

  /// In a library's code, the project's call that led there.
  Location here() const;
  /// The frame that here() is in.
  const Frame &projectFrame() const;
  /// The project's calls that lead here, from the one at \p Depth inwards.
  std::vector<Location> callsFrom(unsigned Depth) const;
  /// From the kernel, or else the device function that the walk started in.
  CallPath devicePath() const;
  /// The variable or member that register \p Address is, or lies in.
  Name nameOfPlace(Register Address) const;

  Frame *Top = nullptr;
};

} // namespace culint

#endif
