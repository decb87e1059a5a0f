#include "Shell/Unknown.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::shell {

std::string Unknown::marker() const {
  constexpr size_t MaxSubjectBytes = 200;
  return std::string{MarkerStart, static_cast<char>(K)} +
         llvm::toHex(StringRef(Subject).take_front(MaxSubjectBytes)) +
         MarkerEnd;
}

std::string Unknown::phrase() const {
  return K == Kind::Output ? "the value of '$(" + Subject + ")'" : Subject;
}

std::string unknownValue(StringRef Spelling, const Twine &Why) {
  std::string Subject = ("the value of '${" + Spelling + "}'").str();
  if (std::string Clause = Why.str(); !Clause.empty())
    Subject += ", " + Clause + ",";
  return Unknown{Unknown::Kind::Other, Subject}.marker();
}

std::vector<Unknown> unknownsIn(StringRef Text) {
  std::vector<Unknown> All;
  for (StringRef Part : llvm::drop_begin(llvm::split(Text, MarkerStart))) {
    Unknown &Each = All.emplace_back();
    if (Part.starts_with(static_cast<char>(Unknown::Kind::Output)))
      Each.K = Unknown::Kind::Output;
    if (!llvm::tryGetFromHex(Part.substr(1).split(MarkerEnd).first,
                             Each.Subject))
      Each.Subject = "a part of it";
  }
  return All;
}

std::string withoutUnknowns(StringRef Text) {
  std::string Known;
  while (!Text.empty()) {
    auto [Before, Marker] = Text.split(MarkerStart);
    Known += Before;
    Text = Marker.split(MarkerEnd).second;
  }
  return Known;
}

} // namespace culint::shell
