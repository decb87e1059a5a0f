#include "Rules/AccessWording.h"
#include "Rules/Check.h"
#include "Rules/FixVotes.h"
#include "Rules/Wording.h"

#include <map>

#include "llvm/Support/ScopedPrinter.h"

namespace culint {
namespace {

constexpr StringLiteral Topic = "size";

std::string adviceFor(uint32_t Element) {
  return formatv(
      "multiply it by the size of an element, {0} bytes, with sizeof", Element);
}

/// With no changes if \p How is not given.
FixRequest scaling(const CallSite &Site, std::optional<Change> How,
                   uint32_t Element, bool IsCertain) {
  FixRequest Wanted{.Title = "multiply the count by the size of an element",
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

/// Whether \p Bytes is \p Count times \p Element.
bool countsElementsOf(TermPool &Terms, const Value &Count, const Value &Bytes,
                      uint32_t Element) {
  if (!Count.term() || !Bytes.term() || Count.isNull() || Element < 2 ||
      (Count.Counts.K != Units::Kind::None &&
       Count.Counts.K != Units::Kind::Elements))
    return false;
  return (Count.asInteger() || Bytes.Counts.sizeofFactor() == Element) &&
         Terms.withoutWraps(Bytes.Number) ==
             Terms.scale(Terms.withoutWraps(Count.Number), Element);
}

/// Whether it is what the `size()` of a container of such elements gives.
bool isContainerSize(const Value &Count, uint32_t Element) {
  return Element > 1 && Count.Counts.K == Units::Kind::Elements &&
         Count.Counts.ElementSize == Element && !Count.Counts.IsScaledTwice;
}

Evidence compare(TermPool &Terms, const Value &Count, const Value &Bytes,
                 uint32_t Element) {
  if (!countsElementsOf(Terms, Count, Bytes, Element))
    return Evidence::None;
  Provenance Own = Count.Counts.From, Other = Bytes.Counts.From;
  if (!Count.asInteger() || (Own && Own == Other))
    return Evidence::Same;
  // `n * 4` is in bytes, where the buffer's own size is written so too.
  if (Count.Counts.LastFactor == Element &&
      Bytes.Counts.LastFactor == Element && !Bytes.Counts.countsBytes())
    return Evidence::Contrary;
  return Own.isNamedAsBytes() || (Own.isNamed() && Other.isNamed())
             ? Evidence::Contrary
             : Evidence::Equal;
}

/// It needs a buffer whose type has the element's size, and none that differs.
std::optional<Change> scaleCopy(const CallSite &Site, const EffectCall &E,
                                ArrayRef<Operand> Ends, uint32_t Element) {
  std::vector<uint32_t> Indices = {*E.indexOf(Operand::Bytes)};
  for (Operand End : Ends) {
    Argument Buffer = E.written(End);
    if (Buffer.PointeeSize != 0 && Buffer.PointeeSize != Element)
      return std::nullopt;
    if (Buffer.PointeeSize != 0 && !Buffer.PointsToRow)
      Indices.push_back(*E.indexOf(End));
  }
  if (Indices.size() == 1)
    return std::nullopt;
  return Site.change(Change::Kind::ScaleByElement, Indices);
}

/// As it was asked for: of a pitched buffer, that of a row.
Value sizeOf(FlowPoint &At, const Region &Buffer) {
  return Buffer.RowBytes ? *Buffer.RowBytes : At.extentOf(Buffer);
}

/// Whether \p Buffer could not hold \p Size elements, which are then bytes. An
/// allocation of a bare number may be in elements too, and so says nothing.
bool isTooSmall(FlowPoint &At, const Value &Buffer, const Value &Size,
                uint32_t Element) {
  return Buffer.ifAlways([&](const Value &V) {
    if (!V.target() || !Size.asInteger() || !V.Trace)
      return false;
    Value Bytes = sizeOf(At, *V.Target);
    return Bytes.asInteger() &&
           *Bytes.asInteger() / Element < Size.asInteger() &&
           (Bytes.Counts.countsBytes() ||
            V.origin()->K == Step::Kind::AddressTaken);
  });
}

struct Allocation {
  CallSite Site;
  uint32_t SizeIndex;
  /// The size of what its pointer points to, if it takes the pointer's address.
  std::optional<uint32_t> InnerSize;

  std::optional<Change> scale(uint32_t Element) const {
    if (!InnerSize)
      return Site.change(Change::Kind::ScaleByAllocated, {SizeIndex});
    if (InnerSize != Element)
      return std::nullopt;
    return Site.change(Change::Kind::ScaleByAllocated, {SizeIndex, 0});
  }
};

class SizeCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  /// A size alone proves nothing. It must be the very number of elements that
  /// one of the buffers was made with.
  void onEffect(FlowPoint &At, const EffectCall &E) override {
    std::optional<uint32_t> SizeIndex = E.indexOf(Operand::Bytes);
    if (SizeIndex && E.does(Primitive::Allocate))
      checkAllocation(
          At,
          {{At, E.Callee},
           *SizeIndex,
           E.Of.has(Primitive::Store)
               ? std::optional(E.Given.Arguments[0].Written.InnerSize)
               : std::nullopt},
          E[Operand::Bytes]);
    else if (SizeIndex && (E.does(Primitive::Copy) || E.does(Primitive::Fill)))
      suppress(voteOn(Topic, At.here(), checkCopy(At, E) ? "scale" : ""));
  }

private:
  void checkAllocation(FlowPoint &At, const Allocation &Made,
                       const Value &Size) {
    const CallSite &Site = Made.Site;
    Allocations.try_emplace(Site.Where, Made);
    // Only a later use shows most to be wrong, and it speaks for one size.
    uint32_t Element = Made.InnerSize.value_or(0);
    if (!isContainerSize(Size, Element))
      return suppress(voteOn(
          Topic, Site.Where,
          formatv("{0}*{1}", Size.term() ? llvm::to_string(*Size.Number) : "",
                  Size.Counts.sizeofFactor())));
    suppress(voteOn(Topic, Site.Where, "scale"));
    suppress(overrunIsExplained(Site.Where));
    once(At, {Site.Where}, [this, Made, Element] {
      const CallSite &Site = Made.Site;
      Finding &F = report("allocation", Site.Where,
                          quoted(Site.Function) +
                              " takes a size in bytes, but is given a "
                              "container's number of elements");
      F.Help.emplace_back("multiply it by the size of an element, with sizeof");
      Site.propose(F,
                   scaling(Site, Made.scale(Element), Element,
                           /*IsCertain=*/true),
                   /*DependsOnCaller=*/false);
    });
  }

  /// Returns whether its size is a count.
  bool checkCopy(FlowPoint &At, const EffectCall &E) {
    SmallVector<Operand, 2> Ends = {Operand::Subject};
    if (E.does(Primitive::Copy))
      Ends.push_back(Operand::From);
    Value Size = E[Operand::Bytes];
    // With a byte buffer on either side, bytes are what is meant.
    if (llvm::any_of(
            Ends,
            [&](Operand End) { return E.written(End).PointeeSize == 1; }) ||
        (E.Is.By == Performer::Caller && !At.module().Build.isCuda()))
      return false;
    TermPool &Terms = At.solver().Terms;
    Evidence Best = Evidence::None;
    Value Counted;
    uint32_t CountedElement = 0;
    for (Operand End : Ends) {
      Value Buffer = E[End];
      const Value *Start = Buffer.ifAlways(std::mem_fn(&Value::isAtStart));
      if (!Start || !Start->Trace || Buffer.options().size() > 2)
        continue;
      const Region &Target = *Start->Target;
      // A width is compared with a row, and a size with all of a buffer.
      if (Target.HasPitch && !E.Is.IsPitched)
        continue;
      bool IsRow = E.Is.IsPitched && !Target.HasPitch;
      Value Bytes =
          !IsRow
              ? sizeOf(At, Target)
              : E[End == Operand::From ? Operand::FromPitch : Operand::Pitch];
      uint32_t Element = E.written(End).PointeeSize;
      if (Element == 0 && Bytes.Counts.K != Units::Kind::Pitch)
        Element =
            std::max(Bytes.Counts.sizeofFactor(), Size.Counts.sizeofFactor());
      Evidence Own = compare(Terms, Size, Bytes, Element);
      if (Own != Evidence::None && isContainerSize(Size, Element))
        Own = Evidence::Same;
      // Four bytes of four floats are as likely one float.
      else if (Own == Evidence::None || Size.asInteger() == Element ||
               llvm::any_of(Ends, [&](Operand Each) {
                 return isTooSmall(At, E[Each], Size, Element);
               }))
        Own = Evidence::None;
      if (Own > Best) {
        Best = Own;
        Counted = *Start;
        CountedElement = Element;
      } else if (Size.Counts.sizeofFactor() == Element && !IsRow) {
        if (Evidence Made = compare(Terms, Bytes, Size, Element);
            Made != Evidence::None)
          reportAllocation(At, *Start, Element, Made == Evidence::Same);
      }
    }
    if (Best != Evidence::Equal && Best != Evidence::Same)
      return false;
    CallSite Site(At, E.Callee, {E.subject(), E[Operand::From]});
    reportCopy(At, Site, Counted, CountedElement,
               scaling(Site, scaleCopy(Site, E, Ends, CountedElement),
                       CountedElement, Best == Evidence::Same));
    return true;
  }

  void reportCopy(FlowPoint &At, const CallSite &Site, const Value &Start,
                  uint32_t Element, const FixRequest &Wanted) {
    once(At, {Site.Where, routeOf(Start)}, [=, this] {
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
    suppress(overrunIsExplained(Start));
    std::vector<Step> Steps = stepsTo(Start.Trace);
    Step Origin = Steps.front();
    if (Origin.K != Step::Kind::Allocated)
      return;
    bool IsInHelper = llvm::any_of(
        Steps, [](const Step &S) { return S.K == Step::Kind::Returned; });
    once(At, {Origin.Where}, [=, this, Use = At.here()] {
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
