#include "Exec/Placement.h"
#include "Rules/Check.h"
#include "Rules/FixVotes.h"
#include "Rules/Wording.h"

#include <map>

namespace culint {
namespace {

/// Whether what frees memory of kind \p Frees fails on \p Given. Mistakes that
/// have nothing to do with CUDA are left to other tools.
bool refuses(Memory Frees, Memory Given) {
  if (Given == Memory::Unknown || Given == Frees)
    return false;
  if (Frees == Memory::HostHeap)
    return Given > Memory::HostStatic;
  if (Frees == Memory::DeviceHeap)
    return Given == Memory::Device || Given == Memory::Managed;
  return Frees != Memory::Device || Given != Memory::Managed;
}

/// What frees, on the host, the memory that \p Allocator gave; empty if nothing
/// does.
StringRef deallocatorFor(Memory In, StringRef Allocator) {
  if (In == Memory::Device || In == Memory::Managed)
    return "cudaFree";
  if (In == Memory::Pinned)
    return "cudaFreeHost";
  if (In != Memory::HostHeap || Allocator.contains("::"))
    return "";
  if (Allocator.starts_with("operator new"))
    return Allocator.ends_with("[]") ? "delete[]" : "delete";
  return "free";
}

/// Whether it is by an allocator of the settings', and not by a library's
/// function or container.
bool isByOwnAllocator(const Step &Origin) {
  StringRef By = Origin.Subject.str();
  return Origin.K == Step::Kind::Allocated &&
         modelsOf(Origin.Subject).empty() &&
         classKindOf(By) == ClassKind::Other;
}

std::string adviceFor(Memory In, const Step &Origin) {
  if (isByOwnAllocator(Origin))
    return "free it with the counterpart of " + quoted(Origin.Subject);
  if (StringRef Right = deallocatorFor(In, Origin.Subject.str());
      !Right.empty())
    return formatv("free it {0}with {1}",
                   Right == "cudaFree" ? "on the host " : "", Right);
  if (In == Memory::DeviceHeap)
    return "free it in a kernel";
  return In == Memory::HostHeap ? "leave it to its container"
                                : "a variable is not freed; if it is a "
                                  "pointer, pass it without '&'";
}

/// The one function that frees whatever \p Pointer may be, if there is one.
StringRef commonDeallocator(const Value &Pointer) {
  std::set<StringRef> Wanted;
  for (const Value &V : Pointer.options()) {
    if (V.isNull())
      continue;
    std::vector<Step> Steps = stepsTo(V.Trace);
    // A container frees its own, and nothing frees a part of a block.
    if (Steps.empty() || Steps.front().Subject.str().contains("::") ||
        isByOwnAllocator(Steps.front()) || !V.isAtStart())
      return "";
    Wanted.insert(deallocatorFor(memoryAt(V), Steps.front().Subject.str()));
  }
  return Wanted.size() == 1 ? *Wanted.begin() : "";
}

bool mayBeNull(const Value &Pointer) {
  return llvm::any_of(Pointer.options(), std::mem_fn(&Value::isNull));
}

/// Where a pointer that may be null is also freed rightly, a branch most likely
/// gives the other function only the null.
std::string freedOrNull(const Value &Pointer) {
  return "frees or is given null " + causeAt(Pointer.origin()->Where);
}

/// The allocator's call, and those of the helpers that return what it gives.
using Allocation = std::vector<Location>;

Allocation allocationOf(const Value &Pointer) {
  Allocation Places;
  for (const Step &S : stepsTo(Pointer.Trace)) {
    if (S.K == Step::Kind::Passed)
      break;
    if (Places.empty() || S.K == Step::Kind::Returned)
      Places.push_back(S.Where);
  }
  return Places;
}

constexpr StringLiteral Topic = "deallocator";

class DeallocationCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    Value Pointer = E.subject();
    if (!E.does(Primitive::Free) || Pointer.isNull())
      return;
    Memory Frees = At.side() == Side::Device ? Memory::DeviceHeap : E.Is.In;
    auto IsWrong = [&](const Value &V) {
      return refuses(Frees, memoryAt(V)) ||
             (memoryAt(V) == Memory::Managed && E.Is.has(Operand::Stream));
    };
    bool Wrong = Pointer.ifAlways(IsWrong);
    Value Inner = At.peek(Pointer, PointerSize);
    CallSite Site(At, E.Callee, {Pointer, Inner});
    std::optional<FixRequest> Wanted;
    if (Wrong && At.side() == Side::Host && !Site.IsInDeviceCode)
      Wanted = fixFor(At, Site, Frees, {Pointer, E.written(Operand::Subject)},
                      Inner);
    suppress(voteOn(Topic, Site.Where, Wanted ? Wanted->Title : ""));
    if (const Value *Right = Pointer.ifAlways(std::mem_fn(&Value::origin));
        !Wrong && Right && mayBeNull(Pointer))
      suppress(freedOrNull(*Right));
    // With `cudaFree(&p)`, it is what p holds that a fix would free.
    const Value &Freed =
        Wrong && commonDeallocator(Pointer).empty() ? Inner : Pointer;
    std::vector<Allocation> Blocks;
    for (const Value &V : Freed.options())
      if (V.Trace)
        FreedAt[Blocks.emplace_back(allocationOf(V))].emplace(Site.Where,
                                                              !Wrong);
    for (const Suspect &Each : suspectsIn(At, Pointer, IsWrong))
      if (Each.Is.Trace)
        reportFree(At, Site, Frees, Pointer, Each, Wanted, Blocks);
  }

  /// No fix may free a block twice. If it is freed rightly as well, the slip is
  /// more likely in which pointer is given.
  void finish() override {
    for (const auto &[Block, F] : Proposed) {
      const auto &Places = FreedAt[Block];
      if (llvm::any_of(Places, [](auto Place) { return Place.second; }))
        F->RequestedFix.reset();
      else if (F->RequestedFix && Places.size() > 1)
        F->RequestedFix->IsSafe = false;
    }
  }

private:
  void reportFree(FlowPoint &At, const CallSite &Site, Memory Frees,
                  const Value &Pointer, const Suspect &Wrong,
                  const std::optional<FixRequest> &Wanted,
                  const std::vector<Allocation> &Blocks) {
    const Value &V = Wrong.Is;
    once(At, Wrong, {Site.Where, routeOf(V)}, [=, this] {
      std::vector<Step> Steps = stepsTo(V.Trace);
      Finding &F = report(
          Frees == Memory::HostHeap ? "by-host-free" : "by-cuda-free",
          Site.Where,
          quoted(Site.Function) + " cannot free " + describe(memoryAt(V)));
      if (mayBeNull(Pointer))
        F.SuppressedBy = {freedOrNull(V)};
      noteSteps(F, Steps);
      F.Help.push_back(adviceFor(memoryAt(V), Steps.front()));
      if (Wanted)
        Site.propose(F, *Wanted, comesFromCaller(Pointer));
      for (const Allocation &Block : Blocks)
        Proposed.emplace_back(Block, &F);
    });
  }

  /// \p Inner is what \p Given points to.
  static std::optional<FixRequest> fixFor(FlowPoint &At, const CallSite &Site,
                                          Memory Frees, const Passed &Given,
                                          const Value &Inner) {
    FixRequest Wanted{.IsSafe = true, .Ballot = ballotOn(Topic, Site.Where)};
    StringRef Right = commonDeallocator(Given.V);
    if (Right.empty()) {
      if (!Inner.ifAlways([&](const Value &V) {
            return memoryAt(V) != Memory::Unknown &&
                   !refuses(Frees, memoryAt(V));
          }))
        return std::nullopt;
      Wanted.Title = "free the pointer, not its address";
      Wanted.Changes = {Site.change(Change::Kind::RemoveAddressOf, {0})};
      return Wanted;
    }
    if (Right.starts_with("delete") && Given.Written.PointeeSize == 0)
      return std::nullopt;
    Wanted.Title = "free it with " + Right.str();
    Wanted.Changes = {
        Site.change(Change::Kind::ReplaceDeallocator, {}, "", Right)};
    // Where the host can reach the object, its destructor may have been meant.
    Wanted.IsSafe = !Site.Function.str().starts_with("operator delete") ||
                    Given.V.ifAlways(isOnDeviceOnly);
    // `delete` needs the type that `new` had, and pinned pages must be
    // released.
    Wanted.IsSafe &= Given.V.ifAlways([&](const Value &V) {
      return V.is(Value::Kind::Address) &&
             !(V.Target->MayBeRegistered && V.Target->isPageable()) &&
             (!Right.starts_with("delete") ||
              At.extentOf(*V.Target).Counts.sizeofFactor() ==
                  Given.Written.PointeeSize);
    }) != nullptr;
    if (!Right.starts_with("delete"))
      Wanted.Words = {{Name(Right)}};
    return Wanted;
  }

  /// The calls that free each block, and whether they do so rightly.
  std::map<Allocation, std::set<std::pair<Location, bool>>> FreedAt;
  std::vector<std::pair<Allocation, Finding *>> Proposed;
};

constexpr StringLiteral Patterns[] = {"by-cuda-free", "by-host-free"};

} // namespace

extern const Rule MismatchedDeallocation = {
    "mismatched-deallocation", Level::Error,
    "Memory is freed by another allocator's function", Patterns,
    create<DeallocationCheck>};

} // namespace culint
