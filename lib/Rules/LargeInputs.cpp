#include "Rules/LargeInputs.h"

#include "Host/Witnesses.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace culint {

SmallVector<const Term *, 2> boundsFromSettings(FlowPoint &At,
                                                const InputLimits &Limits,
                                                ArrayRef<const Term *> Sizes) {
  SmallVector<const Term *, 2> All;
  if (Limits.MaxSizes.empty())
    return All;
  TermPool &Terms = At.solver().Terms;
  auto Bound = [&](const Term *Size, StringRef Spelling) {
    if (auto Most = Limits.MaxSizes.find(Spelling);
        Size && Most != Limits.MaxSizes.end())
      All.push_back(
          Terms.within(Terms.withoutWraps(Size), Bounds::atMost(Most->second)));
  };
  for (const Frame *F = &At.frame(); F; F = F->Caller)
    for (auto [Index, Spelling] : llvm::enumerate(F->code().Parameters))
      Bound((*F->Given)[Index].term(), Spelling.str());
  SmallVector<const Term *> Variables;
  for (const Term *Each : Sizes)
    collectVariables(Each, Variables);
  for (const Assumption *Each : assumptionsOf(At.path()))
    collectVariables(Each->Holds, Variables);
  for (const Term *V : Variables) {
    Bound(V, V->Variable->Spelling.str());
    Bound(V, spellingOf(*V->Variable));
  }
  return All;
}

std::string withCommas(Wide Number) {
  return formatv("{0:N}",
                 static_cast<int64_t>(std::min<Wide>(Number, INT64_MAX)));
}

std::string describeBytes(Wide Bytes) {
  std::string Text = formatv("{0:F1}", static_cast<double>(Bytes) / (1 << 30));
  StringRef Number = Text;
  Number.consume_back(".0");
  return (Number + " GiB").str();
}

std::string describeThreshold(const Breach &Found) {
  std::vector<std::string> Names, Parts;
  Wide Product = 1;
  for (const auto &[Size, Value] : Found.Deciding) {
    Names.push_back(Size->Variable->Spelling ? spellingOf(*Size->Variable)
                                             : "an input");
    Parts.push_back(Names.back() + (Size->Variable->Spelling ? " = " : " of ") +
                    withCommas(Value.Min));
    Product = Found.IsProduct ? Product * Value.Min : 1;
  }
  if (Found.Datum > 0) {
    Parts.push_back("an index of " + withCommas(*Found.Datum) + " in memory");
    return "with " + listOf(Parts, Parts.size());
  }
  if (!Found.IsProduct || Parts.size() == 1 || Product > INT64_MAX)
    return "from " + listOf(Parts, Parts.size());
  Wide Round = llvm::bit_floor(static_cast<uint64_t>(Product));
  std::string All = llvm::join(Names, " * ");
  return Product != Round && Product - Round < Round / 256
             ? "once " + All + " passes " + withCommas(Round)
             : "from " + All + " = " + withCommas(Product);
}

} // namespace culint
