#include "Rules/LifetimeCheck.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// How one buffer or handle was made.
struct Acquisition {
  /// The project's calls that lead there, each with its depth, from the
  /// outermost.
  SmallVector<std::pair<unsigned, Location>, 4> Calls;
  Name By;

  /// The part from the function at \p Depth on; at least the last call.
  ArrayRef<std::pair<unsigned, Location>> from(unsigned Depth) const {
    return ArrayRef(Calls).drop_while([&](const auto &Each) {
      return Each.first < Depth && &Each != &Calls.back();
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
        New.Calls.insert(New.Calls.begin(), {F->Depth, F->At->Where});
    if (New.Calls.empty())
      return;
    At.onceSettled([this, &R, Where = At.here()] {
      conclude(Where, R.IsHandedOut ? Conclusion::unknown({Reason::UnseenCode})
                                    : Conclusion::safe());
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
    Location Place = From.from(Depth).front().second;
    once(At, Suspect{Option, IsMixed}, {Place},
         [=, this, IsEntry = At.isFromOutside(), In = &At.function(),
          Where = At.here()] {
           if (!IsEntry && !runsAgain(From, Depth))
             return;
           conclude(From.Calls.back().second, {Conclusion::Kind::Faulty});
           bool IsHandle = Pointer.Target->K == Region::Kind::Handle;
           Finding &F = report(
               IsHandle     ? "handle"
               : IsByReturn ? "returned"
                            : "overwritten",
               Place,
               describeResource(*Pointer.Target) + " from " + quoted(From.By) +
                   (IsHandle ? " is never destroyed" : " is never freed") +
                   ", in code that can run again");
           if (Place != From.Calls.back().second)
             F.Notes.push_back({From.Calls.back().second, "it is made here"});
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
  bool runsAgain(const Acquisition &Own, unsigned Depth) const {
    auto PlacesOf = [](ArrayRef<std::pair<unsigned, Location>> Calls) {
      return llvm::make_second_range(Calls);
    };
    auto Mine = Own.from(Depth);
    return llvm::count_if(
               llvm::make_second_range(Made), [&](const Acquisition &Each) {
                 return llvm::equal(
                     PlacesOf(Mine),
                     PlacesOf(ArrayRef(Each.Calls).take_back(Mine.size())));
               }) > 1;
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
