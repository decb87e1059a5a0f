#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class SizeCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  /// A size alone proves nothing. It must be the very number of elements that
  /// one of the buffers was made with.
  void onKnownCall(FlowPoint &At, const KnownFunction &Known,
                   const Symbol &Callee, const Call &C) override {
    if (Known.Does == Effect::Allocates &&
        C[Known.Third].is(Value::Kind::Unknown) && C[Known.Third].Count > 1 &&
        C[Known.Third].Count == C.Arguments[Known.First].InnerSize)
      once(At, At.here(),
           [this, Where = At.here(), Function = Callee.Spelling] {
             report("allocation", Where,
                    quoted(Function) + " takes a size in bytes, but is given a "
                                       "container's number of elements")
                 .Help.emplace_back(
                     "multiply it by the size of an element, with sizeof");
           });
    if (Known.Does < Effect::Copies || Known.Does > Effect::Fills ||
        Known.Third >= C.Arguments.size())
      return;
    SmallVector<const Passed *, 2> Buffers = {&C.Arguments[Known.First]};
    if (Known.Does != Effect::Fills)
      Buffers.push_back(&C.Arguments[Known.Second]);
    // With a byte buffer on either side, bytes are what is meant.
    if (llvm::any_of(
            Buffers,
            [](const Passed *Each) { return Each->PointeeSize == 1; }) ||
        (Known.isPlainC() && !At.module().Build.isCuda()))
      return;
    Value Size = C[Known.Third];
    for (const Passed *Buffer : Buffers) {
      const Value *Start = Buffer->V.ifAlways([](const Value &V) {
        return V.is(Value::Kind::Address) && V.Number == 0 && V.Stride == 0;
      });
      if (Start && Start->Trace && Buffer->V.options().size() <= 2)
        checkBuffer(At, Callee, Size, *Start, Buffer->PointeeSize);
    }
  }

private:
  void checkBuffer(FlowPoint &At, const Symbol &Callee, const Value &Size,
                   const Value &Start, uint32_t Element) {
    const Object &Target = *Start.Target;
    if (Element == 0 && Target.Bytes.byteUnit() != Value::Pitch)
      Element = std::max(Target.Bytes.byteUnit(), Size.byteUnit());
    Step Origin = stepsTo(Start.Trace).front();
    auto Advice = [Element] {
      return formatv("multiply it by the size of an element, {0} bytes, with "
                     "sizeof",
                     Element)
          .str();
    };
    // Four bytes of four floats are as likely one float.
    bool IsCount = (Size.countsElementsOf(Target.Bytes, Element) &&
                    Size.asInteger() != Element) ||
                   (Element > 1 && Size == Target.elementCount(Element));
    if (IsCount) {
      once(At, At.here(),
           [=, this, Where = At.here(), Function = Callee.Spelling] {
             Finding &F =
                 report("copy", Where,
                        quoted(Function) + " takes a size in bytes, but is "
                                           "given the number of elements");
             F.Notes.push_back(
                 {Origin.Where, "the buffer has that many elements"});
             F.Help.push_back(Advice());
           });
    } else if (Origin.K == Step::Kind::Allocated &&
               Size.byteUnit() == Element &&
               Target.Bytes.countsElementsOf(Size, Element)) {
      once(At, Origin.Where, [=, this, Use = At.here()] {
        Finding &F = report(
            "allocation", Origin.Where,
            quoted(Origin.Subject) +
                " takes a size in bytes, but is given the number of elements");
        F.Notes.push_back({Use, "this uses that many whole elements of it"});
        F.Help.push_back(Advice());
      });
    }
  }
};

constexpr StringLiteral Patterns[] = {"copy", "allocation"};

} // namespace

extern const Rule SizeInElements = {"size-in-elements", Level::Error,
                                    "An element count is given as the size in "
                                    "bytes of a copy, set or allocation",
                                    Patterns, create<SizeCheck>};

} // namespace culint
