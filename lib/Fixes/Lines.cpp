#include "Fixes/Lines.h"

#include "Support/Text.h"

namespace culint {

Lines::Lines(StringRef Text) : Text(Text) {
  StringRef Rest = withoutByteOrderMark(Text);
  do {
    Starts.push_back(Text.size() - Rest.size());
    Rest = Rest.substr(Rest.find_first_of("\r\n"));
  } while (Rest.consume_front("\r\n") || Rest.consume_front("\r") ||
           Rest.consume_front("\n"));
}

std::optional<size_t> Lines::offsetOf(Position At) const {
  if (At.Line == 0 || At.Line > Starts.size() || At.Column == 0)
    return std::nullopt;
  size_t Start = Starts[At.Line - 1], Offset = Start + At.Column - 1;
  if (Offset > std::min(Text.find_first_of("\r\n", Start), Text.size()))
    return std::nullopt;
  return Offset;
}

Position Lines::positionOf(size_t Offset) const {
  size_t Line = llvm::upper_bound(Starts, Offset) - Starts.begin();
  return {static_cast<uint32_t>(Line),
          static_cast<uint32_t>(Offset - Starts[Line - 1] + 1)};
}

StringRef Lines::endOf(uint32_t Number) const {
  if (Starts.size() == 1)
    return "\n";
  StringRef Through =
      Text.take_front(Starts[std::min<size_t>(Number, Starts.size() - 1)]);
  return Through.take_back(Through.ends_with("\r\n") ? 2 : 1);
}

} // namespace culint
