#include "Host/Work.h"
#include "Models/LibraryNames.h"
#include "Rules/Check.h"
#include "Rules/ConflictWording.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace culint {
namespace {

/// A capture that has begun. The first word of its stream says whether it goes
/// on.
struct Capture {
  Value Stream;
  Location Begins;
  /// The buffers that its launches are given.
  llvm::SmallPtrSet<const Region *, 8> Buffers;
};

/// The values of that word.
constexpr Bounds InAnyMode = {1, 2}, InStrictMode = {1, 1};

class CaptureCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    IsRelaxed |= E.does(Primitive::RelaxCapture);
    if (E.does(Primitive::BeginCapture) && E.subject().target()) {
      llvm::erase_if(Open, [&](const std::shared_ptr<Capture> &Each) {
        return Each->Stream.Target == E.subject().Target;
      });
      Open.push_back(std::make_shared<Capture>(E.subject(), At.here()));
    }
    if (At.side() == Side::Device)
      return;
    std::string Who = Open.empty() ? "" : quoted(E.Callee.Spelling);
    for (const std::shared_ptr<Capture> &Each : Open)
      if (E.does(Primitive::WaitForDevice) ||
          (E.does(Primitive::WaitForStream) &&
           E.subject().target() == Each->Stream.Target))
        check(At, *Each, InAnyMode, "wait",
              Who + " waits for a stream that is being captured",
              "wait only after cudaStreamEndCapture, or test for a capture "
              "with cudaStreamIsCapturing");
      else if (isUnsafe(E) && !IsRelaxed)
        check(At, *Each, InStrictMode, "allocation",
              Who + " is not allowed while a stream is being captured",
              "do it outside the capture, or use cudaMallocAsync and "
              "cudaFreeAsync in that stream");
      else if ((E.does(Primitive::Copy) || E.does(Primitive::Fill)) &&
               E.Is.By == Performer::Cuda && !E.Is.IsInGraph &&
               !isPerThreadVariant(E.Callee.LibraryName.str()) &&
               (!E.Is.has(Operand::Stream) || E[Operand::Stream].isNull()))
        checkLegacy(At, *Each, Who);
  }

  void onLaunch(FlowPoint &At, const Launch &Run) override {
    if (At.side() == Side::Device || !Run.Stream || Open.empty())
      return;
    SmallVector<const Region *> Buffers;
    for (const Passed &Each : Run.Arguments)
      if (Each.V.target() && Each.Written.ObjectSize == 0)
        Buffers.push_back(Each.V.Target);
    Stream On = At.streamOf(*Run.Stream);
    std::string Who =
        Run.Spelling ? "kernel " + quoted(Run.Spelling) : "a kernel";
    for (const std::shared_ptr<Capture> &Each : Open) {
      if (Run.Stream->target() == Each->Stream.Target) {
        Each->Buffers.insert_range(Buffers);
        continue;
      }
      if (!On.isDefault() ||
          (On.K == Stream::Kind::Legacy && checkLegacy(At, *Each, Who)))
        continue;
      check(
          At, *Each, InAnyMode, "escapes",
          Who +
              " runs once on the default stream, and is left out of the graph",
          "give the launch the stream that is being captured", [=] {
            return llvm::any_of(Buffers, [&](const Region *R) {
              return Each->Buffers.contains(R);
            });
          });
    }
  }

  void onWalkEnd() override {
    Open.clear();
    IsRelaxed = false;
  }

private:
  /// Whether \p E allocates or frees at once, and not in a stream's order.
  static bool isUnsafe(const EffectCall &E) {
    bool IsOfRuntime = E.does(Primitive::Allocate) ? E.Is.IsOwned
                       : E.does(Primitive::Free) ? E.Of.has(Primitive::Wait) &&
                                                       E.subject().isPointer()
                                                 : false;
    return IsOfRuntime && !E.Of.has(Primitive::Enqueue);
  }

  /// The legacy stream would have to wait for a blocking one. Returns whether
  /// \p During's is such.
  bool checkLegacy(FlowPoint &At, const Capture &During,
                   const std::string &Who) {
    bool Blocks = At.streamOf(During.Stream).K == Stream::Kind::Blocking;
    if (Blocks)
      check(At, During, InAnyMode, "default-stream",
            Who + " uses the default stream, which would have to wait for a "
                  "stream that is being captured",
            "put it in the stream that is being captured, with the Async form "
            "of a copy or set");
    return Blocks;
  }

  /// \p Counts is asked once the walk has ended.
  void check(FlowPoint &At, const Capture &During, Bounds Modes,
             StringRef Pattern, const std::string &Message, StringRef Advice,
             const std::function<bool()> &Counts = nullptr) {
    const Term *State = At.peek(During.Stream, PointerSize).term();
    if (!State)
      return conclude(At.here(), Conclusion::unknown({Reason::UnseenCode}));
    const Term *Captures = At.solver().Terms.within(State, Modes);
    std::optional<bool> Known = At.solver().decide(At.path(), Captures);
    if (Known == false)
      return conclude(At.here(), Conclusion::safe());
    std::vector<Location> Calls = At.callsFrom(0);
    once(At, Suspect{{.Guard = Known ? nullptr : Captures}, !Known},
         {At.here(), {During.Begins}},
         [=, this, Where = At.here(), Begins = During.Begins] {
           if (Counts && !Counts())
             return;
           Finding &F = report(Pattern, Where, Message);
           suppress(escapesCapture(Where));
           F.Notes.push_back({Begins, "the capture begins here"});
           for (Location Each : ArrayRef(Calls).take_back(3))
             F.Notes.push_back({Each, "on the way, this call is made"});
           F.Help.push_back(Advice.str());
         });
  }

  std::vector<std::shared_ptr<Capture>> Open;
  /// The program has changed its thread's mode, and so may allow more.
  bool IsRelaxed = false;
};

constexpr StringLiteral Patterns[] = {"wait", "allocation", "default-stream",
                                      "escapes"};

} // namespace

extern const Rule IllegalDuringCapture = {
    "illegal-during-capture", Level::Error,
    "A call is made that stream capture forbids, or a launch escapes the "
    "capture",
    Patterns, create<CaptureCheck>};

} // namespace culint
