#ifndef CULINT_REPLAY_RUN_H
#define CULINT_REPLAY_RUN_H

#include "Replay/ConcreteMemory.h"
#include "Replay/Replay.h"

namespace culint::replaying {

constexpr int64_t MaxSteps = 2000000;

struct ConcreteCall {
  SmallVector<Concrete, 6> Arguments;
  ArrayRef<Argument> Written;
  Concrete Result;

  Concrete operator[](size_t Index) const {
    return Index < Arguments.size() ? Arguments[Index] : Concrete();
  }
};

struct Activation {
  Definition Function;
  Side On = Side::Host;
  const ConcreteCall *Given = nullptr;
  const ExpandedModel *Model = nullptr;
  unsigned Depth = 0;
  uint64_t Key = 0;
  /// The rest of the route, from this call on; empty if it is off the route.
  ArrayRef<RoutePoint> Route;
  Register At = 0;
  std::vector<Concrete> Registers, Locals;
  /// It has taken a branch on poison, so which value it returns is not known.
  bool HasGuessed = false;

  const Body &code() const { return *Function.S->Code; }
  uint64_t siteKey() const { return extendKey(Key, At); }
  bool isAtRoute() const { return !Route.empty() && Route.front().At == At; }
  bool isAtFault() const { return Route.size() == 1 && isAtRoute(); }
  Concrete operator[](Register R) const {
    return R == NoRegister ? Concrete() : Registers[R];
  }
};

/// All that one attempt keeps.
struct Run {
  enum class Status : uint8_t { Running, Faulted, Ended };

  Run(const Program &P, CodeCache &Code, const ReplayRequest &Request,
      unsigned PreferredWay)
      : P(P), Code(Code), Request(Request), PreferredWay(PreferredWay) {}

  ConcreteObject &newObject(Memory In, std::optional<Wide> Extent = {});
  Concrete load(const Concrete &Address, ScalarType Type, int64_t Bits,
                unsigned FirstBit = 0);
  void store(const Concrete &Address, int64_t Bits, const Concrete &V,
             unsigned FirstBit = 0);
  void copy(const Concrete &To, const Concrete &From,
            std::optional<Wide> Bytes);
  /// With no size, up to the end of the object.
  void fill(const Concrete &To, std::optional<Wide> Bytes, const Concrete &V);
  /// The witness's value for \p V, if that is an input.
  Concrete resolve(const Concrete &V, ScalarType Type, int64_t Bit = 0);
  /// Asks the request about what \p F has come to.
  void arrive(const Activation &F, Arrival Has);

  const Program &P;
  CodeCache &Code;
  const ReplayRequest &Request;
  /// The side of a branch on poison that is taken where nothing else decides.
  unsigned PreferredWay = 0;

  Status State = Status::Running;
  int64_t Steps = 0;
  bool HasFreshGlobals = false;
  std::deque<ConcreteObject> Objects;
  DenseMap<std::pair<const Module *, Name>, ConcreteObject *> Globals;
  DenseMap<uint64_t, ConcreteObject *> Pointees;
  /// Of the launch that runs: threadIdx, blockIdx, blockDim and gridDim.
  std::array<Concrete, 12> Coordinates;
  std::optional<Wide> SharedBytes;
  /// As in Arrival.
  std::optional<unsigned> Barriers;
  bool HasNestedTiles = false;
  /// The latest writes, for a loop that is cut short.
  std::vector<std::tuple<ConcreteObject *, int64_t, int64_t>> Writes;
};

Arrival::Range rangeOf(const Concrete &Address, std::optional<Wide> Bytes);

// Blocks.cpp
Concrete runFunction(Run &R, Activation F);

// Instructions.cpp
Concrete execute(Run &R, Activation &F, const Instruction &I);
Concrete callFunction(Run &R, Activation &Caller, Definition Callee,
                      const ConcreteCall &C);
void callUnknown(Run &R, const ConcreteCall &C);
/// \p Config has the addresses of the grid and the block, and the shared bytes.
void launch(Run &R, Activation &F, ArrayRef<Concrete> Config,
            function_ref<ConcreteCall(const Body &Kernel)> ArgumentsFor);

/// Sets the coordinates for a launch with \p Sizes, its grid and its block.
/// Returns false if it does not have the request's thread.
bool startThread(Run &R, ArrayRef<std::optional<Wide>> Sizes);

// Effects.cpp
Concrete runEffect(Run &R, Activation &F, const Instruction &I,
                   ArrayRef<Concrete> Operands);

} // namespace culint::replaying

#endif
