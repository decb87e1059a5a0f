#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

bool hasLane(const WarpCall &Call, ThreadId Caller, unsigned Lane) {
  return (Call.Mask.Known.in(Caller) >> Lane & 1) != 0;
}

std::string describeMask(const WarpCall &Call, ThreadId Caller) {
  return formatv("the mask {0:x8} of {1}",
                 static_cast<uint32_t>(Call.Mask.Known.in(Caller)),
                 quoted(Call.Function));
}

bool isWidth(int64_t Width) {
  return Width <= WarpSize && Width > 0 && llvm::isPowerOf2_64(Width);
}

/// The lane that \p Caller reads: its own, if the one it names is out of range.
unsigned sourceOf(const WarpCall &Call, ThreadId Caller) {
  unsigned Own = Caller % WarpSize, Width = Call.Width.Known.Constant;
  unsigned Named = Call.Lane.Known.in(Caller) & (WarpSize - 1),
           Start = Own / Width * Width;
  switch (Call.Role) {
  case ThreadRole::ShuffleFrom:
    return Start + Named % Width;
  case ThreadRole::ShuffleUp:
    return Own >= Start + Named ? Own - Named : Own;
  case ThreadRole::ShuffleDown:
    return Own + Named < Start + Width ? Own + Named : Own;
  default:
    return (Own ^ Named) < Start + Width ? Own ^ Named : Own;
  }
}

class WarpMaskCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onWarpCall(ThreadPoint &At, const WarpCall &Call) override {
    if (Call.Role != ThreadRole::WarpMasked && Call.Width.isConstant() &&
        !isWidth(Call.Width.Known.Constant) &&
        findThread(At.present(), *At.terms().All, Trust::Anything))
      add(At, "width", At.here(),
          formatv("the width of {0} is {1}, which is not a power of two up to "
                  "32",
                  quoted(Call.Function), Call.Width.Known.Constant),
          {},
          "use 1, 2, 4, 8, 16 or 32; for groups of another size, work out the "
          "source lane");
    if (!isPartial(Call))
      return;
    // With a trial's shape, the real block may be as small as the mask.
    ThreadMask LeftOut = At.terms().where([&](ThreadId Thread) {
      return !hasLane(Call, Thread, Thread % WarpSize) &&
             (!At.isTrial() || Thread == 0 || isWholeWarps(At));
    });
    if (auto Caller = findThread(At.present(), LeftOut, Trust::Grid))
      add(At, "lane-left-out", At.here(),
          formatv("{0} leaves out lane {1}, but {2} calls it",
                  describeMask(Call, *Caller), *Caller % WarpSize,
                  describeThread(At, *Caller)),
          {},
          "name every lane that calls it, as 0xffffffff does, or keep the "
          "other lanes out with a condition");
  }

  void onShuffleUsed(ThreadPoint &At, const Origin &From) override {
    const WarpCall &Call = *From.Shuffle;
    if (!Call.Lane.isExact() || !Call.Width.isConstant() ||
        !isWidth(Call.Width.Known.Constant))
      return;
    if (isPartial(Call))
      checkSource(At, From);
    // Lane 31 is a way to name the last of each group.
    int64_t Named = Call.Lane.Known.Constant, Width = Call.Width.Known.Constant;
    bool IsFrom = Call.Role == ThreadRole::ShuffleFrom;
    if (!Call.Lane.isConstant() || Named < Width ||
        (IsFrom && (Named == WarpSize - 1 || Width == WarpSize)))
      return;
    if (auto User = findThread(At.present(), *At.terms().All, Trust::Grid))
      add(At, "lane-left-out", From.At,
          formatv("the width {0} of {1} leaves out the lane that {2} {3} "
                  "names, so {4} gets the value of lane {5}",
                  Width, quoted(Call.Function), IsFrom ? "index" : "offset",
                  Named, describeThread(At, *User), sourceOf(Call, *User)),
          {{At.here().Where, "the result is used here"}},
          "keep the lane or offset below the width");
  }

private:
  static bool isPartial(const WarpCall &Call) {
    return Call.Mask.isExact() &&
           (Call.Mask.Known.Term ||
            static_cast<uint32_t>(Call.Mask.Known.Constant) != UINT32_MAX);
  }

  static bool isWholeWarps(ThreadPoint &At) {
    return At.launch().Kernel.S->MostThreads >= WarpSize ||
           At.launch().Block[0] >= WarpSize;
  }

  /// In a reduction or a scan, the lanes at one end read past the mask, and
  /// what they get never reaches the result. So a shift counts only if no lane
  /// reads within the mask.
  void checkSource(ThreadPoint &At, const Origin &From) {
    const WarpCall &Call = *From.Shuffle;
    ThreadMask Reads =
        *At.present()->Threads & At.terms().where([&](ThreadId Thread) {
          return hasLane(Call, Thread, Thread % WarpSize) &&
                 sourceOf(Call, Thread) != Thread % WarpSize;
        });
    ThreadMask Past = Reads & At.terms().where([&](ThreadId Thread) {
      return !hasLane(Call, Thread, sourceOf(Call, Thread));
    });
    if (Call.Role != ThreadRole::ShuffleXor && Past != Reads)
      return;
    if (auto User = findThread(At.present(), Past, Trust::Grid))
      add(At, "lane-left-out", From.At,
          formatv("{0} leaves out lane {1}, whose value {2} reads",
                  describeMask(Call, *User), sourceOf(Call, *User),
                  describeThread(At, *User)),
          {{At.here().Where, "the result is used here"}},
          "read only from lanes that are in the mask and make the call");
  }
};

constexpr StringLiteral Patterns[] = {"width", "lane-left-out"};

} // namespace

extern const Rule WarpMask = {
    "warp-mask", Level::Error,
    "A warp function's mask or width leaves out the caller or the lane that it "
    "reads",
    Patterns, create<WarpMaskCheck>};

} // namespace culint
