#include "Rules/Rule.h"
#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <optional>

namespace culint {
namespace {

/// The operands of one call, in each thread.
struct LaneCall {
  LaneCall(LaneEvaluator &Block, const Occurrence &At) : Is(*At.Event->Call) {
    auto Known = [&](const Term *T) {
      LaneValue Own = T ? Block.valueOf(T, At.In) : LaneValue();
      return Own.isKnown() ? std::optional(Own.Is) : std::nullopt;
    };
    Mask = Known(Is.Mask);
    Lane = Known(Is.Lane);
    if (std::optional<Lanes> Own = Known(Is.Width); Own && !Own->Table)
      Width = Own->Base;
  }

  bool hasValidWidth() const {
    return Width && *Width > 0 && *Width <= WarpSize &&
           llvm::isPowerOf2_64(*Width);
  }
  bool names(ThreadId Caller, unsigned Other) const {
    return (Mask->in(Caller) >> Other & 1) != 0;
  }
  std::string describeMask(ThreadId Caller) const {
    return formatv("the mask {0:x8} of {1}",
                   static_cast<uint32_t>(Mask->in(Caller)),
                   quoted(Is.Function));
  }

  /// The lane that \p Caller reads: its own, if the one it names is out of
  /// range.
  unsigned sourceOf(ThreadId Caller) const {
    unsigned Own = Caller % WarpSize, Size = *Width;
    unsigned Named = Lane->in(Caller) & (WarpSize - 1),
             Start = Own / Size * Size;
    switch (Is.Reads) {
    case Shuffle::Index:
      return Start + Named % Size;
    case Shuffle::Up:
      return Own >= Start + Named ? Own - Named : Own;
    case Shuffle::Down:
      return Own + Named < Start + Size ? Own + Named : Own;
    default:
      return (Own ^ Named) < Start + Size ? Own ^ Named : Own;
    }
  }

  const WarpCall &Is;
  std::optional<Lanes> Mask, Lane;
  std::optional<int64_t> Width;
};

class WarpMaskCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onKernel(KernelAnalysis &Threads) override {
    auto HasCall = [](const ThreadEvent &Each) { return Each.Call != nullptr; };
    if (llvm::none_of(Threads.Kernel.Events, HasCall))
      return;
    concludeUnchecked(Threads, HasCall);
    for (LaneEvaluator *Block : Threads.blocks())
      for (const Occurrence &Each : unroll(*Block, HasCall).All) {
        LaneCall Call(*Block, Each);
        bool IsKnown = Call.Mask && (Call.Is.Reads == Shuffle::None ||
                                     (Call.Lane && Call.Width));
        conclude(Call.Is.At->Where,
                 IsKnown && !Block->Under.TriesBlock
                     ? Conclusion::safe()
                     : Conclusion::unknown({Reason::Undecided}));
        if (Each.Event->is(ThreadEvent::Kind::Barrier))
          checkCall(Threads, *Block, Each, Call);
        else if (Call.Lane && Call.hasValidWidth())
          checkUse(Threads, *Block, Each, Call);
      }
  }

private:
  using Explainer = function_ref<void(const LaunchWitness &, ThreadId,
                                      const std::string &Thread)>;

  /// Runs \p Explain for the first of \p Wrong that comes to \p At, if one
  /// does.
  void forFirst(KernelAnalysis &Threads, LaneEvaluator &Block,
                const Occurrence &At, const LaneMask &Wrong, Explainer Explain,
                GuardKind Trusted = GuardKind::Limit) {
    LaneMask Present = Wrong & Block.reach(At.Event->Path, At.In).Possible;
    Location Place = At.Event->Call->At->Where;
    if (Present.none() || isReported({{Place.File, Place.Line}}))
      return;
    // `threadIdx.x < n` may well be what keeps a lane out.
    if (Trusted == GuardKind::Limit &&
        llvm::any_of(
            Block.Kernel.guardsOf(At.Event->Path), [&](const Assumption *Each) {
              return Each->K != Assumption::Kind::Given &&
                     Each->Holds->varies(ByThread) &&
                     !Each->Holds->varies(ByBlock) &&
                     !Block.truthOf(Each->Holds, At.In).Sure[firstOf(Present)];
            }))
      return conclude(Place, Conclusion::unknown({Reason::Undecided}));
    if (std::optional<LaunchWitness> Found =
            Threads.findWitness(Block, At, firstOf(Present), Trusted))
      Explain(*Found, firstOf(Present),
              describeThread(*Found, Found->Threads[0]));
    else
      conclude(Place, Conclusion::unknown({Reason::Undecided}));
  }

  void checkCall(KernelAnalysis &Threads, LaneEvaluator &Block,
                 const Occurrence &At, const LaneCall &Call) {
    if (Call.Width && !Call.hasValidWidth())
      forFirst(
          Threads, Block, At, Block.Tables.All,
          [&](const LaunchWitness &Witness, ThreadId, const std::string &) {
            reportAt(Threads, Witness, "width", *Call.Is.At,
                     formatv("the width of {0} is {1}, which is not a power of "
                             "two up to 32",
                             quoted(Call.Is.Function), *Call.Width),
                     {},
                     "use 1, 2, 4, 8, 16 or 32; for groups of another size, "
                     "work out the source lane");
          },
          GuardKind::Pick);
    if (!Call.Mask)
      return;
    // With a trial's shape, the real block may be as small as the mask.
    const Launch &Run = *Block.Kernel.Run;
    bool HasWholeWarps = !Block.Under.TriesBlock ||
                         Run.Kernel.S->MaxThreads >= WarpSize ||
                         Run.Coordinates[6]->Range.Min >= WarpSize;
    LaneMask LeftOut = Block.Tables.where([&](ThreadId Thread) {
      return !Call.names(Thread, Thread % WarpSize) &&
             (Thread == 0 || HasWholeWarps);
    });
    forFirst(Threads, Block, At, LeftOut,
             [&](const LaunchWitness &Witness, ThreadId Caller,
                 const std::string &Thread) {
               reportAt(Threads, Witness, "lane-left-out", *Call.Is.At,
                        formatv("{0} leaves out lane {1}, but {2} calls it",
                                Call.describeMask(Caller), Caller % WarpSize,
                                Thread),
                        {},
                        "name every lane that calls it, as 0xffffffff does, or "
                        "keep the other lanes out with a condition");
             });
  }

  void checkUse(KernelAnalysis &Threads, LaneEvaluator &Block,
                const Occurrence &At, const LaneCall &Call) {
    LaneTables &Tables = Block.Tables;
    Note Use{At.Event->At->Where, "the result is used here"};
    LaneMask Reads = Block.reach(At.Event->Path, At.In).Possible &
                     Tables.where([&](ThreadId Thread) {
                       return Call.sourceOf(Thread) != Thread % WarpSize;
                     });
    if (Call.Is.Reads != Shuffle::Index && !Call.Lane->Table &&
        Call.Lane->Base >= *Call.Width)
      forFirst(Threads, Block, At, ~Reads,
               [&](const LaunchWitness &Witness, ThreadId,
                   const std::string &Thread) {
                 reportAt(
                     Threads, Witness, "lane-left-out", *Call.Is.At,
                     formatv("the width {0} of {1} leaves out the lane that "
                             "offset {2} names, so {3} gets its own value",
                             *Call.Width, quoted(Call.Is.Function),
                             Call.Lane->Base, Thread),
                     {Use}, "keep the offset below the width");
               });
    if (!Call.Mask)
      return;
    Reads &= Tables.where(
        [&](ThreadId Thread) { return Call.names(Thread, Thread % WarpSize); });
    LaneMask Past = Reads & Tables.where([&](ThreadId Thread) {
      return !Call.names(Thread, Call.sourceOf(Thread));
    });
    // In a reduction or a scan, the lanes at one end read past the mask, and
    // what they get never reaches the result. So a shift counts only if no lane
    // reads within the mask.
    if (Call.Is.Reads == Shuffle::Xor || Past == Reads)
      forFirst(
          Threads, Block, At, Past,
          [&](const LaunchWitness &Witness, ThreadId User,
              const std::string &Thread) {
            reportAt(
                Threads, Witness, "lane-left-out", *Call.Is.At,
                formatv("{0} leaves out lane {1}, whose value {2} reads",
                        Call.describeMask(User), Call.sourceOf(User), Thread),
                {Use},
                "read only from lanes that are in the mask and make the call");
          });
    if (Call.Is.Reads != Shuffle::Xor || Block.Under.TriesBlock)
      return;
    LaneMask Missing = Reads & Tables.where([&](ThreadId Thread) {
      return Thread - Thread % WarpSize + Call.sourceOf(Thread) >= Tables.Count;
    });
    forFirst(Threads, Block, At, Missing,
             [&](const LaunchWitness &Witness, ThreadId User,
                 const std::string &Thread) {
               reportAt(Threads, Witness, "partial-warp", *Call.Is.At,
                        formatv("{0} reads lane {1} with {2}, but its warp has "
                                "only {3} lanes",
                                Thread, Call.sourceOf(User),
                                quoted(Call.Is.Function),
                                Tables.Count % WarpSize),
                        {Use},
                        "round the block up to a multiple of 32 threads, and "
                        "let the extra threads bring a neutral value");
             });
  }
};

constexpr StringLiteral Patterns[] = {"width", "lane-left-out", "partial-warp"};

} // namespace

extern const Rule WarpMask = {
    "warp-mask", Level::Error,
    "A warp function's mask or width leaves out the caller or the lane that it "
    "reads",
    Patterns, create<WarpMaskCheck>};

} // namespace culint
