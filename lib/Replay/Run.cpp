#include "Replay/Run.h"

namespace culint {
namespace replaying {

using Kind = Concrete::Kind;

/// No object is this large.
static constexpr Wide FarBytes = Wide{1} << 46;

static std::optional<int64_t> bitOf(const Concrete &Address) {
  if (Address.K != Kind::Pointer || Address.Number > FarBytes ||
      Address.Number < -FarBytes)
    return std::nullopt;
  return 8 * static_cast<int64_t>(Address.Number);
}

static int64_t bitsIn(std::optional<Wide> Bytes) {
  return 8 * static_cast<int64_t>(
                 std::clamp<Wide>(Bytes.value_or(FarBytes), 0, FarBytes));
}

Arrival::Range rangeOf(const Concrete &Address, std::optional<Wide> Bytes) {
  if (Address.K != Kind::Pointer)
    return {Address.K == Kind::Integer, {}, Bytes};
  return {false, Address.Number, Bytes, Address.Target->Extent};
}

ConcreteObject &Run::newObject(Memory In, std::optional<Wide> Extent) {
  return Objects.emplace_back(ConcreteObject{.In = In, .Extent = Extent});
}

Concrete Run::resolve(const Concrete &V, ScalarType Type, int64_t Bit) {
  if (V.K == Kind::Integer && Type)
    return Concrete::integer(wrap(V.Number, Type));
  if (V.K != Kind::Input)
    return V;
  uint64_t Key = extendKey(V.Key, 8 * static_cast<int64_t>(V.Number) + Bit);
  auto Known = Request.Inputs.find(Key);
  bool IsKnown = Known != Request.Inputs.end();
  if (Type && !Type.isPointer())
    return IsKnown ? Concrete::integer(wrap(Known->second, Type)) : Concrete();
  if (IsKnown && Known->second == 0)
    return Concrete::integer(0);
  ConcreteObject *&Target = Pointees[Key];
  if (!Target) {
    Target = &newObject(Memory::Unknown);
    Target->Default = {.K = Kind::Input, .Key = Key};
    Target->Key = Key;
  }
  return Concrete::pointer(*Target);
}

Concrete Run::load(const Concrete &Address, ScalarType Type, int64_t Bits,
                   unsigned FirstBit) {
  std::optional<int64_t> At = bitOf(Address);
  if (!At || !Type)
    return {};
  Concrete Held = Address.Target->read(*At + FirstBit, Bits);
  // Any thread may have written it.
  if (Address.Target->In == Memory::Shared && Held.K != Kind::Pointer)
    return {};
  return resolve(Held, Type, *At + FirstBit);
}

void Run::store(const Concrete &Address, int64_t Bits, const Concrete &V,
                unsigned FirstBit) {
  if (std::optional<int64_t> At = bitOf(Address)) {
    Address.Target->write(*At + FirstBit, Bits, V);
    Writes.emplace_back(Address.Target, *At + FirstBit, Bits);
  }
}

void Run::fill(const Concrete &To, std::optional<Wide> Bytes,
               const Concrete &V) {
  Concrete Filled = Bytes ? V : Concrete();
  Filled.Number -= Filled.K == Kind::Input ? To.Number : 0;
  store(To, bitsIn(Bytes), Filled);
}

void Run::copy(const Concrete &To, const Concrete &From,
               std::optional<Wide> Bytes) {
  std::optional<int64_t> At = bitOf(To), Source = bitOf(From);
  if (!At || !Source || !Bytes || From.Target->In == Memory::Shared)
    return fill(To, Bytes, {});
  Steps += std::min<int64_t>(From.Target->Cells.size(), bitsIn(Bytes) / 32);
  To.Target->copy(*At, *From.Target, *Source, bitsIn(Bytes));
  Writes.emplace_back(To.Target, *At, bitsIn(Bytes));
}

void Run::arrive(const Activation &F, Arrival Has) {
  auto ValueOf = [&](Register R) { return F[R].asInteger(); };
  Has.ValueOf = ValueOf;
  Has.Barriers = Barriers;
  for (auto [Axis, Blocks] : llvm::enumerate(Has.Grid))
    Blocks = Coordinates[Axis + 9].asInteger();
  if (Request.Faults && Request.Faults(Has))
    State = Status::Faulted;
}

/// As the program would before `main`.
static void runConstructors(Run &R, const Module &Main) {
  for (const Module *M : R.P.Members)
    for (const Reached &Each : M->reached(Side::Host))
      if (Each.S->IsRoot && Each.S->isFunction() && !Each.S->Code.empty() &&
          (M == &Main || !R.P.isOpen())) {
        ConcreteCall Nothing;
        runFunction(R, {.Function = {M, Each.S}, .Given = &Nothing});
        R.State = Run::Status::Running;
      }
}

/// From the call that is point \p First of the route.
static bool attempt(Run R, size_t First) {
  ArrayRef<RoutePoint> Route = R.Request.Route;
  Activation Entry{.Function = Route[First].In,
                   .Route = Route.drop_front(First)};
  for (const RoutePoint &Outer : Route.take_front(First))
    Entry.Key = extendKey(Entry.Key, Outer.At);
  ConcreteCall Start;
  for (size_t Index = 0; First == 0 && Index != Entry.code().Parameters.size();
       ++Index)
    Start.Arguments.push_back({.K = Kind::Input, .Key = keyOfParameter(Index)});
  Start.Result = Concrete::pointer(R.newObject(Memory::Unknown));
  Entry.Given = &Start;
  if (Entry.Function.S->isKernel()) {
    Entry.On = Side::Device;
    startThread(R, std::array<std::optional<Wide>, 6>());
  }
  R.HasFreshGlobals = R.Request.StartsProgram && First == 0;
  if (R.HasFreshGlobals)
    runConstructors(R, *Entry.Function.In);
  runFunction(R, std::move(Entry));
  return R.State == Run::Status::Faulted;
}

} // namespace replaying

bool replay(const Program &P, CodeCache &Code, const ReplayRequest &Request) {
  // Where the way from the entry point is too long, or goes by a branch on
  // poison, a later start may do: one from which all that matters is set.
  for (auto [First, Point] : llvm::enumerate(Request.Route)) {
    const Symbol &Function = *Point.In.S;
    if (Function.isKernel())
      return Request.Sizes && replaying::attempt({P, Code, Request, 0}, First);
    if (!Function.hasHostCode())
      break;
    if (!Function.IsLibrary &&
        (replaying::attempt({P, Code, Request, 0}, First) ||
         (First == 0 && replaying::attempt({P, Code, Request, 1}, First))))
      return true;
  }
  return false;
}

} // namespace culint
