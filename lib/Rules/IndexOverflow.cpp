#include "Rules/ThreadCheck.h"

namespace culint {
namespace {

class IndexOverflowCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onWidened(ThreadPoint &At, const Form &Value, const Origin &Product,
                 bool IsSubscript) override {
    int64_t Limit = IntegerType{32, Product.IsSigned}.range().Most;
    int64_t Most = Value.range().Most;
    if (Most <= Limit || isReported(Product.At))
      return;
    bool IsAffine = Value.is(Form::Kind::Affine);
    bool IsCertain =
        IsAffine && Value.Uniform && Value.Uniform->IsAttained && !At.isTrial();
    // Who chose a 32-bit variable or subscript may know the sizes to be small.
    if (!IsCertain && (IsSubscript || Product.IsKept))
      return;
    Presences &Sets = At.presences();
    const Presence *Wraps = At.present();
    if (IsAffine)
      Wraps = Sets.without(
          Wraps, Sets.compare(Value.plus(-Limit - 1), /*IsEquality=*/false));
    ThreadId Thread =
        IsAffine && Value.Known.Term ? Value.Known.Term->order().back() : 0;
    if (!canHold({{Thread, Wraps, Trust::Anything}}) &&
        !findThread(Wraps, *At.terms().All, Trust::Anything))
      return;
    std::vector<Note> Notes;
    if (Location Here = At.here().Where; Here.Line != Product.At.Where.Line ||
                                         Here.File != Product.At.Where.File)
      Notes.push_back({Here, "it is widened here"});
    add(At, Product.IsSigned ? "turns-negative" : "wraps", Product.At,
        IsCertain ? formatv("this index is computed in 32 bits, but comes to "
                            "{0} in the last block of the launch",
                            Most)
                        .str()
                  : "this index is computed in 32 bits, and may overflow "
                    "before it is widened to 64",
        std::move(Notes),
        "widen a factor before the multiplication, and keep the result in 64 "
        "bits:\nsize_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;");
  }
};

constexpr StringLiteral Patterns[] = {"wraps", "turns-negative"};

} // namespace

extern const Rule IndexOverflow = {
    "index-overflow",
    Level::Warning,
    "A 32-bit product of thread or block indices is widened to 64 bits too "
    "late",
    Patterns,
    create<IndexOverflowCheck>,
    /*OnByDefault=*/false};

} // namespace culint
