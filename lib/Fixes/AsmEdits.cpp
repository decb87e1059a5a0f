// Edits to a statement of inline PTX, also in the definition of a macro.

#include "Fixes/MakeFix.h"

namespace culint {
namespace {

struct WrittenOperand {
  StringRef Constraint;
  Tokens Expression;
};

struct WrittenAsm {
  StringRef Keyword;
  bool IsInMacro = false;
  /// Between the parentheses.
  Tokens Body;
  /// The text, the outputs, the inputs and the clobbers, as far as it has them.
  SmallVector<Tokens, 4> Sections;
  SmallVector<WrittenOperand> Operands;
};

bool isString(StringRef Token) { return Token.ends_with("\""); }

/// False if \p List is anything but operands, as when a macro stands for some.
bool readOperands(Tokens List, SmallVector<WrittenOperand> &Into) {
  while (!List.empty()) {
    if (List.front() == "[")
      List = List.drop_front(groupAt(List).size());
    if (!isString(firstOf(List)))
      return false;
    Tokens Group = groupAt(List.drop_front());
    if (Group.size() < 3)
      return false;
    Into.push_back({List.front(), inside(Group)});
    List = List.drop_front(1 + Group.size());
    // nvcc does without the comma.
    List = List.drop_front(firstOf(List) == ",");
  }
  return true;
}

std::optional<WrittenAsm> asmAt(const TokenFile &File, Location Written) {
  Tokens Rest = File.from(Written);
  if (Rest.empty())
    return std::nullopt;
  WrittenAsm Asm;
  Asm.IsInMacro = Rest.front() == ")";
  Tokens Group = Asm.IsInMacro
                     ? groupEnding({File.all().begin(), Rest.begin() + 1})
                     : groupAt(Rest.drop_while(isIdentifier));
  if (firstOf(Group) != "(")
    return std::nullopt;
  Tokens Head = File.before(Group);
  while (isOneOf(lastOf(Head).trim('_'), {"volatile", "inline"}))
    Head = Head.drop_back();
  Asm.Keyword = lastOf(Head);
  Asm.Body = inside(Group);
  for (Tokens Part : splitAt(Asm.Body, "::")) {
    if (!Asm.Sections.empty())
      Asm.Sections.emplace_back();
    llvm::append_range(Asm.Sections, splitAt(Part, ":"));
  }
  // A macro that is given its instructions may be right for other ones.
  if (Asm.Keyword.trim('_') != "asm" || Asm.Sections.size() < 2 ||
      (Asm.IsInMacro && !llvm::all_of(Asm.Sections.front(), isString)))
    return std::nullopt;
  for (Tokens List : ArrayRef(Asm.Sections).drop_front().take_front(2))
    if (!readOperands(List, Asm.Operands))
      return std::nullopt;
  return Asm;
}

StringRef clobberAfter(const WrittenAsm &Asm) {
  if (Asm.Sections.size() == 2)
    return " : : \"memory\"";
  if (Asm.Sections.size() == 3)
    return " : \"memory\"";
  return Asm.Sections.back().empty() ? " \"memory\"" : ", \"memory\"";
}

} // namespace

bool editAsm(const TokenFile &File, const Change &C, Fix &Into) {
  std::optional<WrittenAsm> Asm = asmAt(File, C.At);
  if (!Asm)
    return false;
  if (C.K == Change::Kind::AddVolatile) {
    Into.Edits.push_back(File.insertAfter(
        Asm->Keyword, Asm->Keyword == "asm" ? " volatile" : " __volatile__"));
    return true;
  }
  if (C.K == Change::Kind::AddMemoryClobber) {
    Into.Edits.push_back(
        File.insertAfter(Asm->Body.back(), clobberAfter(*Asm)));
    return Asm->Sections.size() <= 4;
  }
  if (C.Indices.front() >= Asm->Operands.size())
    return false;
  auto [Constraint, Expression] = Asm->Operands[C.Indices.front()];
  if (C.K == Change::Kind::ReplaceConstraint) {
    Into.Edits.push_back(File.replace(Constraint, "\"" + C.New + "\""));
    return Constraint.trim('"') == C.Old;
  }
  Into.Edits.push_back(File.replace(textOf(Expression), C.New));
  return !Asm->IsInMacro && spells(Expression, C.Old);
}

} // namespace culint
