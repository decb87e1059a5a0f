#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class MisalignedAccessCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onStart(ThreadPoint &) override { LastMember = {}; }

  void onMemory(ThreadPoint &At, const MemoryAccess &Access) override {
    if (Access.Alignment > 1)
      check(At, Access, Access.Address, Access.Alignment);
    if (Access.ClassAlignment <= Access.Alignment)
      return;
    // The compiler makes one access of those to the members of a vector.
    Form Whole = Access.Address.plus(-int64_t{Access.MemberOffset});
    auto [Address, Offset] =
        std::exchange(LastMember, {Whole, Access.MemberOffset});
    if (Address == Whole && Offset != Access.MemberOffset)
      check(At, Access, Whole, Access.ClassAlignment);
  }

private:
  void check(ThreadPoint &At, const MemoryAccess &Access, const Form &Address,
             int64_t Alignment) {
    Form Low = Address.blurred();
    bool IsSameForAll = int64_t{1} << Low.KnownBits >= Alignment;
    const ThreadObject &In = At.object(Address.Base);
    if (In.IsInspected || (IsSameForAll && Low.Known.Constant % Alignment == 0))
      return;
    if (IsSameForAll && Address.Base) {
      if (auto Thread =
              findThread(At.present(), *At.terms().All, Trust::Anything))
        explain(At, Access, Address, Alignment, *Thread, Low.Known.Constant);
    } else if (Address.is(Form::Kind::Affine)) {
      checkThreads(At, Access, Address, Alignment);
    }
  }

  /// Where the address is aligned in some threads or blocks, but not in all.
  void checkThreads(ThreadPoint &At, const MemoryAccess &Access,
                    const Form &Address, int64_t Alignment) {
    ThreadTerms &Terms = At.terms();
    const UniformSum *Rest = Address.Uniform;
    Exact Past =
        Terms.compute(BinaryOperator::And, Address.Known, {Alignment - 1}, {});
    const Presence *Here = At.present();
    if (Address.Base && (!Rest || Rest->Divisor % Alignment == 0)) {
      if (auto Thread =
              findThread(Here, *Terms.whereNotZero(Past), Trust::Grid))
        explain(At, Access, Address, Alignment, *Thread, Past.in(*Thread));
      return;
    }
    if (Address.Base && Rest->IsAttained && Rest->Terms.size() == 2)
      return checkSecondBlock(At, Access, Address, Alignment);
    // Whatever the rest is, two threads cannot both be aligned.
    auto First =
        Past.Term ? findThread(Here, *Terms.All, Trust::Grid) : std::nullopt;
    if (!First)
      return;
    auto Second = findThread(
        Here, *Terms.whereNotZero(Terms.add(Past, {Past.in(*First)}, -1)),
        Trust::Grid);
    if (Second &&
        canHold({{*First, Here, Trust::Grid}, {*Second, Here, Trust::Grid}}))
      add(At, "stride", At.here(),
          formatv(
              "this access needs an address aligned to {0} bytes, but "
              "those of {1} and {2} are {3} bytes apart",
              Alignment, describeThread(At, *First),
              describeThread(At, *Second),
              std::abs(Address.Known.in(*Second) - Address.Known.in(*First))),
          {}, advice(Alignment));
  }

  /// \p Address has a multiple of one index of a block, in a grid that is
  /// known.
  void checkSecondBlock(ThreadPoint &At, const MemoryAccess &Access,
                        const Form &Address, int64_t Alignment) {
    Presences &Sets = At.presences();
    int64_t Step = Address.Uniform->Divisor;
    Form Index = Form::exact({}, Sets.Numbers.divide(Address.Uniform, Step));
    // A condition on anything that comes of the index may pick the blocks.
    for (const Presence *Each = At.present(); Each->If;
         Each = Each->Then == Sets.None ? Each->Else : Each->Then)
      if (const UniformSum *Sum = Each->If->Uniform;
          Sum && Sum->HasIndex && Each->If->IsEquality)
        return;
    const Presence *InSecond = Sets.both(
        At.present(), Sets.compare(Index.plus(-1), /*IsEquality=*/true));
    ThreadMask Misaligned = At.terms().where([&](ThreadId Thread) {
      return (Address.Known.in(Thread) + Step) % Alignment != 0;
    });
    if (auto Thread = findThread(InSecond, Misaligned, Trust::Grid))
      explain(At, Access, Address, Alignment, *Thread,
              Address.Known.in(*Thread) + Step, " of the second block");
  }

  void explain(ThreadPoint &At, const MemoryAccess &Access, const Form &Address,
               int64_t Alignment, ThreadId Thread, int64_t Offset,
               StringRef OfBlock = "") {
    const ThreadObject &In = At.object(Address.Base);
    bool IsAllocated = In.In == Memory::Device;
    bool IsStride = !OfBlock.empty() ||
                    (Address.is(Form::Kind::Affine) &&
                     (Offset - Address.Known.Constant) % Alignment != 0);
    int64_t Past = llvm::mod(Offset, Alignment);
    // Each buffer that a launch passes at a wrong offset is a fault of its own.
    std::vector<Location> Route;
    if (IsAllocated && !IsStride)
      Route = {In.Where, At.launch().Where};
    add(At, IsStride ? "stride" : "offset", At.here(),
        formatv("{0}{1} {2} at an address {3} byte{4} past a multiple of {5}, "
                "which this access must be aligned to",
                describeThread(At, Thread), OfBlock, describe(Access.K), Past,
                Past == 1 ? "" : "s", Alignment),
        {{In.Where,
          IsAllocated
              ? "the offset is from what " + quoted(In.Spelling) + " gives here"
              : "the offset is from the start of this variable"}},
        advice(Alignment), Route);
  }

  static std::string advice(int64_t Alignment) {
    return formatv("make each offset a multiple of {0} bytes, or access the "
                   "elements one by one",
                   Alignment);
  }

  /// The class and the member of the last access to one.
  std::pair<Form, uint32_t> LastMember;
};

constexpr StringLiteral Patterns[] = {"offset", "stride"};

} // namespace

extern const Rule MisalignedAccess = {
    "misaligned-access", Level::Error,
    "A kernel accesses memory at an address that is not aligned for the type",
    Patterns, create<MisalignedAccessCheck>};

} // namespace culint
