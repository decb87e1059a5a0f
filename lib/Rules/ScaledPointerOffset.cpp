#include "Rules/AccessWording.h"
#include "Rules/Check.h"
#include "Rules/FixVotes.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

constexpr StringLiteral Topic = "offset";

/// Any other buffer may have an element for each byte of a pitched one's row.
bool isPitched(const Value &Buffer) {
  return Buffer.ifAlways([](const Value &V) {
    return V.is(Value::Kind::Address) && V.Target->HasPitch;
  });
}

class ScaledOffsetCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  /// Only a `sizeof` of the elements' own kind counts: any other may well be a
  /// ratio, such as the bytes of a word with an element for each.
  void onByteOffset(FlowPoint &At, const Instruction &Element,
                    const Value &Base, const Value &Index) override {
    int64_t Size = std::abs(Element.Number);
    const Units &Counts = Index.Counts;
    bool IsPitch = Counts.K == Units::Kind::Pitch && isPitched(Base);
    bool IsLookup = Element.IsSubscript && Index.asInteger() == Size;
    bool IsOwnSize = Counts.sizeofFactor() == Size &&
                     Counts.IsOfFloats == Element.IsOfFloats;
    // A buffer that was scaled twice itself has room for it.
    IsOwnSize &= !Base.ifAlways([&](const Value &V) {
      return V.target() && At.extentOf(*V.Target).Counts.IsScaledTwice;
    });
    if (Voted.insert({&Element, IsOwnSize}).second)
      suppress(voteOn(Topic, Element.Where, IsOwnSize ? "unscale" : ""));
    if (Size < 2 || Index.isNull() || IsLookup || (!IsPitch && !IsOwnSize))
      return;
    for (const Value &Option : Base.options())
      if (Option.Trace)
        suppress(overrunIsExplained(Option));
    std::vector<Location> Calls = At.callsFrom(Counts.UnitDepth);
    once(
        At, {Element.Where, Calls},
        [this, Size, IsPitch, Calls, Where = Element.Where] {
          Finding &F = report(
              "byte-offset", Where,
              formatv("{0} is added to a pointer whose elements are {1} bytes "
                      "wide, and so goes {1} times too far",
                      IsPitch ? "a pitch, which is in bytes,"
                              : "a count of bytes",
                      Size));
          noteOutermostCall(F, Calls);
          F.Help.emplace_back(
              IsPitch
                  ? "cast the pointer to char * for the addition, or divide "
                    "the pitch by the size of an element"
                  : "leave out the sizeof: pointer arithmetic counts elements");
          if (!IsPitch)
            F.RequestedFix = {.Title = "leave out the sizeof",
                              .IsSafe = true,
                              .Changes = {{Change::Kind::RemoveSizeof, Where}},
                              .Ballot = ballotOn(Topic, Where)};
        });
  }

private:
  DenseSet<std::pair<const Instruction *, unsigned>> Voted;
};

constexpr StringLiteral Patterns[] = {"byte-offset"};

} // namespace

extern const Rule ScaledPointerOffset = {
    "scaled-pointer-offset", Level::Error,
    "A byte count is added to a pointer whose elements are wider than a byte",
    Patterns, create<ScaledOffsetCheck>};

} // namespace culint
