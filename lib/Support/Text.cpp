#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace culint {

std::string countOf(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string listOf(ArrayRef<std::string> Items, size_t Shown) {
  if (Items.size() > Shown + 1)
    return formatv("{0} and {1} more",
                   llvm::join(Items.take_front(Shown), ", "),
                   Items.size() - Shown);
  if (Items.size() < 2)
    return llvm::join(Items, "");
  return llvm::join(Items.drop_back(), ", ") + " and " + Items.back();
}

std::string printable(StringRef Text) {
  std::string Valid =
      llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
  std::string Result;
  for (size_t I = 0; I < Valid.size(); ++I) {
    auto Byte = static_cast<unsigned char>(Valid[I]);
    bool IsC1 = Byte == 0xC2 && static_cast<unsigned char>(Valid[I + 1]) < 0xA0;
    if (IsC1)
      Byte = Valid[++I];
    if (IsC1 || Byte == 0x7F || (Byte < ' ' && Byte != '\t'))
      Result += "<U+00" + llvm::toHex({Byte}) + ">";
    else
      Result += Valid[I];
  }
  return Result;
}

StringRef nearestName(StringRef Name, ArrayRef<StringRef> Candidates) {
  auto Distance = [&](StringRef Candidate) {
    return std::pair(!Candidate.contains_insensitive(Name),
                     Candidate.edit_distance_insensitive(Name));
  };
  return *llvm::min_element(Candidates, [&](StringRef A, StringRef B) {
    return Distance(A) < Distance(B);
  });
}

} // namespace culint
