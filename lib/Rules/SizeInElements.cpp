#include "Rules/Check.h"
#include "Rules/Repairs.h"
#include "Rules/Wording.h"

#include <map>

namespace culint {
namespace {

constexpr StringLiteral Topic = "size";

std::string adviceFor(uint32_t Element) {
  return formatv(
      "multiply it by the size of an element, {0} bytes, with sizeof", Element);
}

/// With no changes if \p How is not given.
Repair scaling(const CallSite &Site, std::optional<Change> How,
               uint32_t Element, bool IsCertain) {
  Repair Wanted{.Title = "multiply the count by the size of an element",
                .IsSafe = IsCertain,
                .Words = {{Name("sizeof"), Meaning::Kind::Exactly,
                           Name(std::to_string(Element))}},
                .Ballot = ballotOn(Topic, Site.Where)};
  if (How)
    Wanted.Changes.push_back(std::move(*How));
  return Wanted;
}

/// How well a number is shown to be a count of elements.
enum class Evidence : uint8_t {
  None,
  /// It equals the count, which for two constants may be chance.
  Equal,
  /// It has a name of its own, or one that says that it counts bytes.
  Contrary,
  /// It is made from the same constants, or is the same unknown.
  Same,
};

Evidence compare(const Value &Count, const Value &Bytes, uint32_t Element) {
  if (!Count.countsElementsOf(Bytes, Element))
    return Evidence::None;
  Provenance Own = Count.Source.From, Other = Bytes.Source.From;
  if (!Count.asInteger() || (Own && Own == Other))
    return Evidence::Same;
  return Own.isNamedAsBytes() || (Own.isNamed() && Other.isNamed())
             ? Evidence::Contrary
             : Evidence::Equal;
}

/// It needs a buffer whose type has the element's size, and none that differs.
std::optional<Change> scaleCopy(const CallSite &Site,
                                const KnownFunction &Known, const Call &C,
                                uint32_t Element) {
  std::vector<uint32_t> Indices = {Known.Third};
  for (uint32_t Index :
       {Known.First,
        Known.Does == Effect::Fills ? Known.First : Known.Second}) {
    const Passed &Buffer = C.Arguments[Index];
    if (Buffer.PointeeSize != 0 && Buffer.PointeeSize != Element)
      return std::nullopt;
    if (Buffer.PointeeSize != 0 && !Buffer.PointsToRow)
      Indices.push_back(Index);
  }
  if (Indices.size() == 1)
    return std::nullopt;
  return Site.change(Change::Kind::ScaleByElement, Indices);
}

/// Whether \p Buffer could not hold \p Size elements, which are then bytes. An
/// allocation of a bare number may be in elements too, and so says nothing.
bool isTooSmall(const Value &Buffer, const Value &Size, uint32_t Element) {
  return Buffer.ifAlways([&](const Value &V) {
    if (!V.is(Value::Kind::Address) || !Size.asInteger() || !V.Trace)
      return false;
    const Value &Bytes = V.Target->Bytes;
    return Bytes.asInteger() && Bytes.Number / Element < Size.Number &&
           (Bytes.byteUnit() != 0 ||
            stepsTo(V.Trace).front().K == Step::Kind::AddressTaken);
  });
}

struct Allocation {
  CallSite Site;
  const KnownFunction *By;
  /// The size of what its pointer points to, if it takes the pointer's address.
  uint32_t InnerSize;

  std::optional<Change> scale(uint32_t Element) const {
    if (By->Does == Effect::ReturnsMemory)
      return Site.change(Change::Kind::ScaleByAllocated, {By->Third});
    if (InnerSize != Element)
      return std::nullopt;
    return Site.change(Change::Kind::ScaleByAllocated, {By->Third, By->First});
  }
};

class SizeCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  /// A size alone proves nothing. It must be the very number of elements that
  /// one of the buffers was made with.
  void onKnownCall(FlowPoint &At, const KnownFunction &Known,
                   const Symbol &Callee, const Call &C) override {
    if (Known.Third >= C.Arguments.size())
      return;
    if (Known.Does == Effect::Allocates || Known.Does == Effect::ReturnsMemory)
      checkAllocation(
          At, {{At, Callee}, &Known, C.Arguments[Known.First].InnerSize},
          C[Known.Third]);
    else if (Known.Does >= Effect::Copies && Known.Does <= Effect::Fills)
      excuse(
          voteOn(Topic, At.here(),
                 checkCopy(At, Known,
                           {At, Callee, {C[Known.First], C[Known.Second]}}, C)
                     ? "scale"
                     : ""));
  }

private:
  void checkAllocation(FlowPoint &At, const Allocation &Made,
                       const Value &Size) {
    const CallSite &Site = Made.Site;
    Allocations.try_emplace(Site.Where, Made);
    // Only a later use shows most to be wrong, and it speaks for one size.
    if (!Size.is(Value::Kind::Unknown) || Size.Count <= 1 ||
        Size.Count != Made.InnerSize || Size.Source.IsScaledTwice)
      return excuse(voteOn(Topic, Site.Where,
                           Twine(Size.Number) + "*" + Twine(Size.byteUnit())));
    excuse(voteOn(Topic, Site.Where, "scale"));
    once(At, Site.Where, {}, [this, Made] {
      const CallSite &Site = Made.Site;
      Finding &F = report("allocation", Site.Where,
                          quoted(Site.Function) +
                              " takes a size in bytes, but is given a "
                              "container's number of elements");
      F.Help.emplace_back("multiply it by the size of an element, with sizeof");
      Site.propose(F,
                   scaling(Site, Made.scale(Made.InnerSize), Made.InnerSize,
                           /*IsCertain=*/true),
                   /*DependsOnCaller=*/false);
    });
  }

  /// Returns whether its size is a count.
  bool checkCopy(FlowPoint &At, const KnownFunction &Known,
                 const CallSite &Site, const Call &C) {
    SmallVector<uint32_t, 2> Indices = {Known.First};
    if (Known.Does != Effect::Fills)
      Indices.push_back(Known.Second);
    Value Size = C[Known.Third];
    // With a byte buffer on either side, bytes are what is meant.
    if (llvm::any_of(Indices,
                     [&](uint32_t Index) {
                       return C.Arguments[Index].PointeeSize == 1;
                     }) ||
        (Known.isPlainC() && !At.module().Build.isCuda()))
      return false;

    Evidence Best = Evidence::None;
    Value Counted;
    uint32_t CountedElement = 0;
    for (uint32_t Index : Indices) {
      const Passed &Buffer = C.Arguments[Index];
      const Value *Start = Buffer.V.ifAlways([](const Value &V) {
        return V.is(Value::Kind::Address) && V.Number == 0 && V.Stride == 0;
      });
      if (!Start || !Start->Trace || Buffer.V.options().size() > 2)
        continue;
      const Object &Target = *Start->Target;
      // A width is compared with a row, and a size with all of a buffer.
      if (Target.HasPitch && !Known.IsPitched)
        continue;
      bool IsRow = Known.IsPitched && !Target.HasPitch;
      Value Bytes = IsRow ? C[Index + 1] : Target.Bytes;
      uint32_t Element = Buffer.PointeeSize;
      if (Element == 0 && Bytes.byteUnit() != Value::Pitch)
        Element = std::max(Bytes.byteUnit(), Size.byteUnit());
      Evidence Own = compare(Size, Bytes, Element);
      // Four bytes of four floats are as likely one float.
      if (Own == Evidence::None || Size.asInteger() == Element ||
          llvm::any_of(Indices, [&](uint32_t Each) {
            return isTooSmall(C[Each], Size, Element);
          }))
        Own = Evidence::None;
      if (Element > 1 && Size == Target.elementCount(Element) &&
          !Size.Source.IsScaledTwice)
        Own = Evidence::Same;
      if (Own > Best) {
        Best = Own;
        Counted = *Start;
        CountedElement = Element;
      } else if (Size.byteUnit() == Element && !IsRow) {
        if (Evidence Made = compare(Bytes, Size, Element);
            Made != Evidence::None)
          reportAllocation(At, *Start, Element, Made == Evidence::Same);
      }
    }
    if (Best != Evidence::Equal && Best != Evidence::Same)
      return false;
    reportCopy(At, Site, Counted, CountedElement,
               scaling(Site, scaleCopy(Site, Known, C, CountedElement),
                       CountedElement, Best == Evidence::Same));
    return true;
  }

  void reportCopy(FlowPoint &At, const CallSite &Site, const Value &Start,
                  uint32_t Element, const Repair &Wanted) {
    once(At, Site.Where, routeOf(Start), [=, this] {
      Finding &F =
          report("copy", Site.Where,
                 quoted(Site.Function) + " takes a size in bytes, but is "
                                         "given the number of elements");
      F.Notes.push_back({stepsTo(Start.Trace).front().Where,
                         "the buffer has that many elements"});
      F.Help.push_back(adviceFor(Element));
      Site.propose(F, Wanted, comesFromCaller(Start));
    });
  }

  void reportAllocation(FlowPoint &At, const Value &Start, uint32_t Element,
                        bool IsCertain) {
    IsCertain &= !At.isGuarded(Start);
    std::vector<Step> Steps = stepsTo(Start.Trace);
    Step Origin = Steps.front();
    if (Origin.K != Step::Kind::Allocated)
      return;
    bool IsInHelper = llvm::any_of(
        Steps, [](const Step &S) { return S.K == Step::Kind::Returned; });
    once(At, Origin.Where, {}, [=, this, Use = At.here()] {
      Finding &F = report(
          "allocation", Origin.Where,
          quoted(Origin.Subject) +
              " takes a size in bytes, but is given the number of elements");
      F.Notes.push_back({Use, "this uses that many whole elements of it"});
      F.Help.push_back(adviceFor(Element));
      if (auto It = Allocations.find(Origin.Where); It != Allocations.end()) {
        const Allocation &Made = It->second;
        Made.Site.propose(
            F, scaling(Made.Site, Made.scale(Element), Element, IsCertain),
            IsInHelper);
      }
    });
  }

  std::map<Location, Allocation> Allocations;
};

constexpr StringLiteral Patterns[] = {"copy", "allocation"};

} // namespace

extern const Rule SizeInElements = {"size-in-elements", Level::Error,
                                    "An element count is given as the size in "
                                    "bytes of a copy, set or allocation",
                                    Patterns, create<SizeCheck>};

} // namespace culint
