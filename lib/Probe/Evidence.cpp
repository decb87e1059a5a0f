#include "Probe/Evidence.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace culint::probe {

static constexpr size_t MaxEvidence = 300;

std::string asEvidence(StringRef Line) {
  return printable(Line.trim().take_front(MaxEvidence));
}

std::optional<std::string> findLine(StringRef Output, StringRef Pattern) {
  llvm::Regex Wanted(Pattern);
  SmallVector<StringRef> Groups;
  for (StringRef Line : llvm::split(Output, '\n'))
    if (Wanted.match(Line, &Groups))
      return asEvidence(Line.drop_front(Groups[0].data() - Line.data()));
  return std::nullopt;
}

} // namespace culint::probe
