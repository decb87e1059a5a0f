#ifndef CULINT_EXEC_CALL_H
#define CULINT_EXEC_CALL_H

#include "Exec/Derivation.h"
#include "Exec/Value.h"
#include "Models/Coordinates.h"
#include "Models/Model.h"

namespace culint {

/// An argument, evaluated.
struct Passed {
  Value V;
  /// What the call's source says of it. Its Value is of no use here.
  Argument Written;

  /// The bytes that it lets a callee write; zero for all of their region.
  int64_t reach() const {
    return Written.ReferentSize ? Written.ReferentSize
           : Written.ObjectSize ? Written.ObjectSize
                                : Written.NamedSize;
  }
};

/// A call as its callee or its model sees it.
struct Call {
  SmallVector<Passed, 6> Arguments;
  /// Where a returned object goes.
  std::optional<Value> Result;
  uint32_t ResultBytes = 0;

  Value operator[](size_t Index) const {
    return Index < Arguments.size() ? Arguments[Index].V : Value::opaque();
  }
};

/// One effect of a library's function, about to happen.
struct EffectCall {
  const Model &Of;
  const Effect &Is;
  const Symbol &Callee;
  /// The call of that function.
  const Call &Given;
  /// In the order of Is.Operands.
  SmallVector<Value, 6> Operands;

  bool does(Primitive Wanted) const { return Is.Does == Wanted; }
  /// Opaque if the effect has no such operand.
  Value operator[](Operand Which) const {
    for (auto [Own, V] : llvm::zip_equal(Is.Operands, Operands))
      if (Own.first == Which)
        return V;
    return Value::opaque();
  }
  Value subject() const { return (*this)[Operand::Subject]; }
  /// Which of the call's arguments \p Which is, if it is one as it stands.
  std::optional<uint32_t> indexOf(Operand Which) const {
    std::optional<uint32_t> Index = Of.parameterOf(Is, Which);
    return Index && *Index < Given.Arguments.size() ? Index : std::nullopt;
  }
  /// What the source says of that argument; nothing if there is none.
  Argument written(Operand Which) const {
    std::optional<uint32_t> Index = indexOf(Which);
    return Index ? Given.Arguments[*Index].Written : Argument();
  }
  /// The arguments after the named parameters, if the effect is on those.
  ArrayRef<Passed> rest() const {
    size_t Named = std::min(Of.Parameters.size(), Given.Arguments.size());
    return Is.IsOnRest ? ArrayRef(Given.Arguments).drop_front(Named)
                       : ArrayRef<Passed>();
  }
};

/// An argument, or a member of one, as it is at the call.
struct GivenScalar {
  uint32_t Argument = 0;
  /// In bytes, within the argument.
  uint32_t At = 0;
  ScalarType Type;
  Value V;
  /// Of the buffer that it points to; null if that is not known.
  const Term *Extent = nullptr;
};

/// Of a kernel, or of a function object by a library's algorithm.
struct Launch {
  Location Where;
  Name Spelling;
  /// Its device code; null if that is not known.
  Definition Kernel;
  /// Each is a number, unless the library that launches it is left to choose.
  std::array<Value, 3> Grid, Block;
  Value SharedBytes;
  /// The division that gives each axis of the grid, if one does.
  std::array<const Derivation *, 3> GridFrom = {};
  std::optional<Value> Stream;
  bool MayBeCooperative = false;
  bool MayRecordEvent = false;
  /// It may start before the kernel before it in its stream has ended.
  bool StartsEarly = false;
  /// If it does: the buffers that this one writes; none if it is not known.
  std::optional<ArrayRef<const Region *>> WrittenBefore;
  /// It is a node of a graph, and runs whenever that is launched.
  bool IsInGraph = false;
  /// The kernel's own. They last only as long as FlowObserver::onLaunch runs.
  ArrayRef<Passed> Arguments;
  /// The same, for as long as the walk lasts.
  ArrayRef<GivenScalar> Given;
  /// What holds on the host when it is launched.
  PathCondition Path = nullptr;
  /// Of the thread that stands for all: threadIdx, blockIdx, blockDim and
  /// gridDim, each by axis.
  std::array<const Term *, 12> Coordinates = {};
  /// The kernel reads the size of its grid, as a grid-stride loop does.
  mutable bool ReadsGridSize = false;
  /// `n - i`, of the first guard `i < n` that every thread passes. It leaves no
  /// trace in the path.
  mutable const Term *IdleGuard = nullptr;
  /// The latest barrier of the block that the walk has come to.
  mutable Location LastBarrier;
  /// It has a loop that is not known to end; and a call through a pointer.
  mutable bool MayNotEnd = false, CallsIndirectly = false;
  /// It has divided a cooperative group other than the block.
  mutable bool HasNestedTiles = false;
};

enum class Use : uint8_t {
  /// A read or a write, or neither.
  Unknown,
  Read,
  Write,
  /// A write whose place in the order of work is not known.
  Overwrite,
  /// Atomic or volatile: a way to talk to code that runs meanwhile.
  Signal,
  /// Likewise, but it only reads.
  Poll,
};

/// A use of memory by the running thread.
struct MemoryUse {
  Value Address;
  /// Null if it is not known, and at least 1.
  const Term *Bytes = nullptr;
  Use How = Use::Unknown;
  /// The library's function that makes it, if any.
  Name By;
  /// The code itself follows the pointer. Otherwise only the order of work
  /// looks at it.
  bool IsDereference = true;
  bool IsVolatile = false;
  /// Of an atomic operation.
  ThreadScope Scope = ThreadScope::Grid;
  /// What the hardware asks of the address.
  uint32_t Alignment = 1;
  Value Stored;
};

} // namespace culint

#endif
