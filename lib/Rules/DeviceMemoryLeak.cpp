#include "Rules/LifetimeCheck.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// One of the project's calls on the way to an allocation.
struct CallSite {
  unsigned Depth;
  Location Where;
  /// Tells one run of the calling function from another.
  uint32_t Run;
};

/// How one buffer or handle was made.
struct Acquisition {
  /// From the outermost.
  SmallVector<CallSite, 4> Calls;
  Name By;

  /// The part from the function at \p Depth on; at least the last call.
  ArrayRef<CallSite> from(unsigned Depth) const {
    return ArrayRef(Calls).drop_while([&](const CallSite &Each) {
      return Each.Depth < Depth && &Each != &Calls.back();
    });
  }
};

class LeakCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAcquired(FlowPoint &At, const Region &R) override {
    Acquisition New{.By = At.frame().Function.S->Spelling};
    for (const Frame *F = &At.frame(); F; F = F->Caller)
      if (F->isProjectCode() && F->At->Where)
        New.Calls.insert(New.Calls.begin(),
                         {F->Depth, F->At->Where, F->LastRegion});
    if (New.Calls.empty())
      return;
    At.atFixpoint([this, &R, Where = At.here()] {
      std::optional<Reason> Why = R.LeakUnknown;
      if (Why != Reason::Budget && (R.IsHandedOut || R.StandsForMany))
        Why = R.IsHandedOut ? Reason::UnseenCode : Reason::Loop;
      conclude(Where, Why ? Conclusion::unknown({*Why}) : Conclusion::safe());
    });
    Made[&R] = std::move(New);
  }

  void onLost(FlowPoint &At, const Value &Pointer, bool IsByReturn) override {
    auto Known = Made.find(Pointer.Target);
    unsigned Depth = At.frame().Depth;
    // The program ends.
    if (Known == Made.end() ||
        (IsByReturn && Depth == 0 && !At.isFromOutside()))
      return;
    // It is not safe, even if no witness is found or the code runs only once.
    Pointer.Target->LeakUnknown = Reason::Branch;
    // A program may well end after a failure that it returns.
    if (IsByReturn && !At.isFromOutside() && At.isGuarded(Pointer))
      return;
    Lifetime Own = At.lifetimeOf(*Pointer.Target);
    bool IsMixed =
        Own.IsFreed && At.solver().decide(At.path(), Own.IsHeld) != true;
    Value Option = Pointer;
    Option.Guard = Own.IsHeld;
    // A branch that cannot be decided says nothing of who owns it.
    Option.Target = IsMixed ? Pointer.Target : nullptr;
    const Acquisition &From = Known->second;
    Location Place = From.from(Depth).front().Where;
    once(At, Suspect{Option, IsMixed}, {Place},
         [=, this, IsEntry = At.isFromOutside(), In = &At.function(),
          Where = At.here()] {
           if (!IsEntry && !runsAgain(From, Depth, IsByReturn))
             return;
           conclude(From.Calls.back().Where, {Conclusion::Kind::Faulty});
           bool IsHandle = Pointer.Target->K == Region::Kind::Handle;
           Finding &F = report(
               IsHandle     ? "handle"
               : IsByReturn ? "returned"
                            : "overwritten",
               Place,
               describeResource(*Pointer.Target) + " from " + quoted(From.By) +
                   (IsHandle ? " is never destroyed" : " is never freed") +
                   ", in code that can run again");
           if (Place != From.Calls.back().Where)
             F.Notes.push_back({From.Calls.back().Where, "it is made here"});
           F.Notes.push_back({IsByReturn && Where ? Where : In->Where,
                              IsByReturn ? "nothing points to it once " +
                                               quoted(In->Spelling) + " returns"
                                         : "nothing points to it after the "
                                           "next iteration of a loop in " +
                                               quoted(In->Spelling)});
           F.Help.emplace_back("release it before its pointer is overwritten "
                               "or goes out of scope, or make it once and "
                               "use it again");
         });
  }

  void onWalkEnd() override { Made.clear(); }

private:
  /// Whether the function at \p Depth has come to \p Own's place another time.
  /// What is lost by a return has to be so in another run of it.
  bool runsAgain(const Acquisition &Own, unsigned Depth,
                 bool IsByReturn) const {
    ArrayRef<CallSite> Mine = Own.from(Depth);
    return llvm::any_of(
        llvm::make_second_range(Made), [&](const Acquisition &Each) {
          ArrayRef<CallSite> Theirs =
              ArrayRef(Each.Calls).take_back(Mine.size());
          return &Each != &Own &&
                 llvm::equal(Mine, Theirs,
                             [](const CallSite &A, const CallSite &B) {
                               return A.Where == B.Where;
                             }) &&
                 (!IsByReturn || Mine.front().Run != Theirs.front().Run);
        });
  }

  DenseMap<const Region *, Acquisition> Made;
};

constexpr StringLiteral Patterns[] = {"overwritten", "returned", "handle"};

} // namespace

extern const Rule DeviceMemoryLeak = {
    "device-memory-leak", Level::Warning,
    "The last pointer to device or pinned memory, or to a handle, is lost in "
    "code that can run again",
    Patterns, create<LeakCheck>};

} // namespace culint
