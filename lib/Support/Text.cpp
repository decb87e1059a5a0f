#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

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
  std::string Result;
  while (!Text.empty()) {
    const llvm::UTF8 *Next = Text.bytes_begin();
    llvm::UTF32 Code = 0;
    bool IsValid =
        llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &Code,
                                  llvm::strictConversion) == llvm::conversionOK;
    StringRef Bytes = Text.take_front(IsValid ? Next - Text.bytes_begin() : 1);
    Text = Text.drop_front(Bytes.size());
    if (!IsValid)
      Result += "<" + llvm::toHex(Bytes) + ">";
    else if (Code == '\t' ||
             llvm::sys::unicode::isPrintable(static_cast<int>(Code)))
      Result += Bytes;
    else
      Result += formatv("<U+{0:X-4}>", Code);
  }
  return Result;
}

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(Text.take_front(Text.find_first_of("\r\n")));
    Text = Text.drop_front(Lines.back().size());
    Text.consume_front("\r");
    Text.consume_front("\n");
  }
  return Lines;
}

std::string validUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

StringRef nearestName(StringRef Name, ArrayRef<StringRef> Candidates) {
  if (Candidates.empty())
    return {};
  auto Distance = [&](StringRef Candidate) {
    return std::pair(!Candidate.contains_insensitive(Name),
                     Candidate.edit_distance_insensitive(Name));
  };
  return *llvm::min_element(Candidates, [&](StringRef A, StringRef B) {
    return Distance(A) < Distance(B);
  });
}

} // namespace culint
