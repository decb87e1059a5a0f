#include "Program/Interpreter.h"

#include "Program/Placement.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

static const std::shared_ptr<Contents> &unknownContents() {
  static const auto Shared = std::make_shared<Contents>();
  return Shared;
}

static bool isFollowed(const Value &Option) {
  return Option.is(Kind::Address) && Option.Target->Index &&
         !Option.Target->IsLost;
}

Value Interpreter::addressOf(Object &Target) {
  Value V = Value::of(Kind::Address);
  V.Target = &Target;
  V.Taken = Top ? side() : Side::Host;
  return V;
}

void Interpreter::activate(Object &O,
                           std::shared_ptr<const Contents> Initially) {
  if (FreeIndices.empty()) {
    FreeIndices.push_back(Initial.size());
    Initial.emplace_back();
  }
  O.Index = FreeIndices.back();
  O.IsLost = false;
  O.MayBeRegistered = O.MayBeFilled = false;
  FreeIndices.pop_back();
  Initial[*O.Index] = std::move(Initially);
  Now.reset(*O.Index);
}

void Interpreter::release(Object &O) {
  Now.reset(*O.Index);
  FreeIndices.push_back(*O.Index);
  O.Index.reset();
}

/// The same instruction under the same calls gives the same object, so that
/// loops settle. An indirect call may allocate in several kinds of memory.
Object &Interpreter::objectHere(Memory In, unsigned Which) {
  Object *&Known = Top->Context->objectAt(Top->At, Which, In);
  if (!Known)
    Known = Pool.newObject(In);
  return *Known;
}

Value Interpreter::newSlot(unsigned Which) {
  static const auto Unset = std::make_shared<Contents>(Value::unset());
  bool OnHost = side() == Side::Host && Which == 0;
  Object &Slot =
      objectHere(OnHost ? Memory::HostStack : Memory::DeviceStack, Which);
  if (!Slot.Index) {
    activate(Slot, Unset);
    Top->Slots.push_back(&Slot);
  }
  Now.reset(*Slot.Index);
  return addressOf(Slot);
}

static Memory memoryOf(Space In) {
  switch (In) {
  case Space::Host:
    return Memory::HostStatic;
  case Space::Managed:
    return Memory::Managed;
  case Space::Shared:
    return Memory::Shared;
  default:
    return Memory::DeviceStatic;
  }
}

Object *Interpreter::global(Definition Variable) {
  const Symbol *S = Variable.S;
  if (!S || (S->IsLibrary && !S->IsConst) ||
      (!S->IsDefined && S->In != Space::Shared))
    return nullptr;
  // The linker keeps one copy of an inline variable.
  bool IsMerged =
      S->Links == Linkage::OnUse && Variable.In->exports(*S, Side::Host);
  auto [It, IsNew] =
      Globals.try_emplace({IsMerged ? nullptr : Variable.In, S->Key});
  if (!IsNew)
    return It->second;
  Object &O = *(It->second = Pool.newObject(memoryOf(S->In)));
  O.Variable = Variable;
  O.IsOlder = true;
  O.Bytes = Value::integer(S->Bytes);
  // An index of its own, since a state that waits knows nothing of it.
  O.Index = Initial.size();
  Initial.push_back(unknownContents());
  if (S->In == Space::Shared) {
    Initial.back() = std::make_shared<Contents>(Value::unset());
    return &O;
  }
  bool IsConstant = Notes.isNeverWritten(Variable);
  if (!IsConstant)
    MutableGlobals.push_back(&O);
  if (GlobalsAreFresh || (IsConstant && !S->IsRoot))
    initialise(O);
  return &O;
}

/// Runs the initialiser aside, and keeps what it leaves in the variable.
void Interpreter::initialise(Object &Variable) {
  auto [In, S] = Variable.Variable;
  Side On = S->In == Space::Host ? Side::Host : Side::Device;
  unsigned Index = *Variable.Index;
  S = In->find(S->Key, On);
  if (!S || (S->HasInitialiser && S->Code.empty()))
    return;
  Initial[Index] = std::make_shared<Contents>(Value::integer(0));
  if (!S->HasInitialiser || S->IsRoot)
    return;
  llvm::SaveAndRestore Memory(Now, Store());
  llvm::SaveAndRestore Alive(IsAlive, true);
  llvm::SaveAndRestore Caller(Top, static_cast<Frame *>(nullptr));
  Call Start{{}, addressOf(Variable)};
  Start.Result->Taken = On;
  enter({In, S}, On, Start);
  Initial[Index] =
      std::make_shared<Contents>(IsAlive ? contentsOf(Variable) : Contents());
}

const Contents &Interpreter::contentsOf(const Object &O) const {
  const Contents *Written = Now.find(*O.Index);
  return Written ? *Written : *Initial[*O.Index];
}

void Interpreter::update(const Value &Address, int64_t Size,
                         function_ref<void(Contents &, Span, bool)> Change) {
  size_t Targets = llvm::count_if(Address.options(),
                                  [](const Value &V) { return !V.isNull(); });
  for (const Value &Option : Address.options()) {
    if (Option.is(Kind::Address))
      Now.Assumed.forget(*Option.Target, Span::at(Option, Size));
    if (isFollowed(Option) && !isStandIn(Option)) {
      unsigned Index = *Option.Target->Index;
      Now.KnowsGlobals |= static_cast<bool>(Option.Target->Variable);
      Change(Now.edit(Index, *Initial[Index]), Span::at(Option, Size),
             Targets == 1 && !Option.Target->IsMany);
    }
  }
}

Value Interpreter::read(const Value &Address, int64_t Size) {
  Value Result = Value::unset();
  for (const Value &Option : Address.options())
    if (isFollowed(Option) && !isStandIn(Option))
      Result = Pool.join(
          Result,
          contentsOf(*Option.Target).read(Span::at(Option, Size), Pool));
    else if (!Option.isNull())
      Result = Pool.join(Result, Value());
  if (Result.is(Kind::Unset))
    return {};
  // A member that is read twice is taken to be the same number.
  if (Result == Value() && Address.is(Kind::Address) && Address.Stride == 0)
    Result.Number = llvm::hash_combine(Address.Target, Address.Number);
  return Result;
}

static bool mayBeAnywhere(const Value &Address) {
  return llvm::any_of(Address.options(), [](const Value &V) {
    return !V.isNull() && !isFollowed(V);
  });
}

void Interpreter::write(const Value &Address, int64_t Size, const Value &V) {
  if (V.isPointer() && mayBeAnywhere(Address))
    lose(V);
  noteDeviceWrite(Address, Size);
  update(Address, Size, [&](Contents &Into, Span Where, bool IsCertain) {
    Into.write(Where, V, IsCertain && Size < Span::Unbounded, Pool);
  });
}

Contents Interpreter::extract(const Value &Address, int64_t Size) {
  std::optional<Contents> Result;
  for (const Value &Option : Address.options()) {
    if (Option.isNull())
      continue;
    Contents Part =
        isFollowed(Option) && !isStandIn(Option)
            ? contentsOf(*Option.Target).extract(Span::at(Option, Size), Pool)
            : Contents();
    if (Result)
      Result->join(Part, Pool);
    else
      Result = std::move(Part);
  }
  return Result.value_or(Contents());
}

void Interpreter::paste(const Value &Address, int64_t Size,
                        const Contents &Bytes) {
  if (mayBeAnywhere(Address))
    Bytes.forEachPointer(lose);
  Bytes.forEachPointer([&](const Value &V) { noteTransfer(Address, V); });
  noteDeviceWrite(Address, Size);
  update(Address, Size, [&](Contents &Into, Span Where, bool IsCertain) {
    Into.paste(Where, Bytes, IsCertain, Pool);
  });
}

void Interpreter::noteTransfer(const Value &Address, const Value &V) {
  if (!V.isPointer() || side() != Side::Host)
    return;
  if (Address.ifAlways([](const Value &Option) {
        return Option.is(Kind::Address) &&
               (Option.Target->In == Memory::Device ||
                Option.Target->In == Memory::DeviceStatic);
      }))
    for (FlowObserver *Observer : Observers)
      Observer->onTransfer(*this, V);
}

/// After code that is not followed has had \p Address, all that it leads to
/// may have changed.
void Interpreter::forget(const Value &Address, bool KeepsTarget,
                         bool MayRegister) {
  SmallVector<Object *, 8> Pending;
  llvm::SmallPtrSet<Object *, 8> Seen;
  auto Add = [&](const Value &V) {
    for (const Value &Option : V.options())
      if (Option.is(Kind::Address) && Option.Target->Index &&
          Seen.insert(Option.Target).second)
        Pending.push_back(Option.Target);
  };
  Add(Address);
  size_t Kept = KeepsTarget ? Pending.size() : 0;
  for (size_t I = 0; I != Pending.size(); ++I) {
    Object &O = *Pending[I];
    contentsOf(O).forEachPointer(Add);
    O.MayBeRegistered |= MayRegister;
    if (I < Kept || (O.Variable && O.Variable.S->IsConst))
      continue;
    O.MayBeFilled = true;
    // Its pointers may well survive, and are then written through unseen.
    contentsOf(O).forEachPointer(lose);
    Now.reset(*O.Index, unknownContents());
    Now.Assumed.forget(O, {0, Span::Unbounded});
  }
}

void Interpreter::forgetGlobals() {
  GlobalsAreFresh = false;
  Now.Assumed.forgetGlobals();
  if (!std::exchange(Now.KnowsGlobals, false))
    return;
  for (Object *Variable : MutableGlobals)
    if (&contentsOf(*Variable) != unknownContents().get()) {
      forget(addressOf(*Variable));
      // A constant keeps its pointers, which unknown code may use again.
      Now.KnowsGlobals |= Variable->Variable.S->IsConst;
    }
}

} // namespace culint
