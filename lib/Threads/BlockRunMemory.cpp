// Loads and stores. Only a thread's own memory has contents: what is read from
// any other depends on the thread as its address does.

#include "Threads/BlockRun.h"

namespace culint {

using Kind = Form::Kind;

/// The widest load or store of one thread.
static constexpr uint32_t WidestAccess = 16;

MemoryAccess BlockRun::describe(const Instruction &I, MemoryAccess::Kind K,
                                Register Address) const {
  bool IsScalar = I.Op == Opcode::Load || I.Op == Opcode::Store;
  auto Number = static_cast<uint32_t>(I.Number);
  MemoryAccess Access{.K = K,
                      .Address = (*this)[Address],
                      .Size = IsScalar ? I.Size : Number,
                      .Alignment = IsScalar ? Number : I.Size,
                      .IsVolatile = I.IsVolatile};
  const std::vector<Instruction> &All = Top->Code.body().Instructions;
  for (Register R = Address; R != NoRegister; R = All[R].A) {
    const Instruction &Step = All[R];
    if (Step.Op != Opcode::Field && Step.Op != Opcode::Element)
      break;
    if (Step.Op == Opcode::Field && Step.IsPacked)
      Access.Alignment = 1;
    if (Step.Op == Opcode::Field && R == Address) {
      Access.MemberOffset = Step.Number;
      Access.ClassAlignment = std::min(Step.Size, WidestAccess);
    }
  }
  Access.Alignment = std::clamp(Access.Alignment, 1U, WidestAccess);
  return Access;
}

/// A trial's shape is wrong if it takes a thread past the end of shared memory.
void BlockRun::checkFit(const Form &Offset, int64_t Last) {
  if (!IsTrial || !Offset.hasExactOffset() || !Offset.Known.Term ||
      Offset.range().Most <= Last)
    return;
  const ThreadMask *Past = Terms.whereNotZero(
      Terms.compute(BinaryOperator::Less, {Last}, Offset.Known, {}));
  IsMisfit |= findThread(Now.Threads, *Past, Trust::Grid).has_value();
}

void BlockRun::announce(const MemoryAccess &Access) {
  const Storage &In = storage(Access.Address.Base);
  if (In.In == Memory::Shared && In.Bytes != 0)
    checkFit(Access.Address, In.Bytes - Access.Size);
  // Nearly all accesses are to a whole variable or member of the thread's own.
  if (In.In != Memory::DeviceStack ||
      Access.Address.Known.Constant % Access.Alignment != 0)
    for (ThreadObserver *Observer : Observers)
      Observer->onMemory(*this, Access);
}

std::optional<ThreadStack::Place> BlockRun::placeOf(const Form &Address,
                                                    int64_t Size) {
  int64_t Offset = Address.Known.Constant;
  if (Address.Base < FirstOwn || !Address.hasExactOffset() ||
      Address.Known.Term || storage(Address.Base).IsLost || Size <= 0 ||
      !llvm::isUInt<31>(Offset))
    return std::nullopt;
  return {{Address.Base, Offset, Offset + Size}};
}

/// A branch on such a value is a way to wait for another thread.
Form BlockRun::polled() {
  Form Result;
  Result.Origin = Polled;
  return Result;
}

/// Where the object is not known, what the address is built on stands for it.
int64_t &BlockRun::lastWrite(const Form &Address) {
  return Address.Base != 0 ? storage(Address.Base).Written
                           : WrittenThrough[Address.Uniform];
}

Form BlockRun::load(const MemoryAccess &Access) {
  const Form &Address = Access.Address;
  const Storage &In = storage(Address.Base);
  if (In.Tells != Coordinate::None) {
    uint64_t Axis = Address.Known.Constant / sizeof(uint32_t);
    return Address.isUniform() && !Address.Uniform && Axis < 3
               ? coordinate(In.Tells, Axis)
               : Form();
  }
  announce(Access);
  if (Address.Base >= FirstOwn) {
    std::optional<ThreadStack::Place> From = placeOf(Address, Access.Size);
    return From ? Now.Memory.read(*From, Numbers) : Form();
  }
  if (Access.IsVolatile && !Address.Known.Term)
    return polled();
  if (Address.Known.Term)
    return Address.is(Kind::Opaque) ? Form() : Form::data(Address.Known.Term);
  // It is the same number until something is stored there.
  int64_t Bound = Access.Size < 4 ? 1 << 8 * Access.Size : Interval::Far;
  return Numbers.derived({Derivation::Load, Access.Size}, number(Address),
                         Form::constant(lastWrite(Address)), {-Bound, Bound});
}

void BlockRun::overwrite(const Form &Address, int64_t Size, const Form &Value) {
  if (std::optional<ThreadStack::Place> To = placeOf(Address, Size)) {
    storage(Address.Base).Written = ++Steps;
    Now.Memory.write(*To, kept(Value));
    return;
  }
  use(Value);
  lose(Value);
  forget(Address);
}

void BlockRun::forget(const Form &Address) {
  lastWrite(Address) = ++Steps;
  if (Address.Base >= FirstOwn)
    Now.Memory.write({Address.Base, 0, INT32_MAX}, {});
}

void BlockRun::lose(const Form &Address) {
  if (Address.Base >= FirstOwn)
    storage(Address.Base).IsLost = true;
}

void BlockRun::store(const MemoryAccess &Access) {
  announce(Access);
  overwrite(Access.Address, Access.Size, Access.Stored);
}

void BlockRun::copy(const MemoryAccess &To, const MemoryAccess &From) {
  if (storage(From.Address.Base).Tells != Coordinate::None) {
    for (uint32_t Offset = 0; Offset < To.Size; Offset += sizeof(uint32_t))
      overwrite(To.Address.plus(Offset), sizeof(uint32_t),
                load({.Address = From.Address.plus(Offset)}));
    return;
  }
  MemoryAccess Write = To;
  Write.Stored = load(From);
  std::optional<ThreadStack::Place> Target = placeOf(To.Address, To.Size),
                                    Source = placeOf(From.Address, To.Size);
  if (!Target || !Source)
    return store(Write);
  announce(Write);
  storage(Target->Object).Written = ++Steps;
  Now.Memory.copy(*Target, *Source);
}

} // namespace culint
