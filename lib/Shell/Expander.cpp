#include "Shell/Expander.h"

#include "Shell/Lexer.h"
#include "Shell/Unknown.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"

#include <fnmatch.h>

namespace culint::shell {
namespace {

/// What is between the brackets of the quotation or expansion \p Nested.
StringRef insideOf(StringRef Nested, bool IsClosed) {
  return Nested.substr(Nested.starts_with("$") ? 2 : 1).drop_back(IsClosed);
}

/// `${name%.cu}` and its kin.
std::string trimmed(StringRef Value, StringRef Operator,
                    const std::string &Pattern) {
  bool IsSuffix = Operator.starts_with("%"), IsLongest = Operator.size() == 2;
  for (size_t Step = 0; Step <= Value.size(); ++Step) {
    size_t Size = IsLongest ? Value.size() - Step : Step;
    StringRef Part = IsSuffix ? Value.take_back(Size) : Value.take_front(Size);
    if (fnmatch(Pattern.c_str(), Part.str().c_str(), 0) == 0)
      return (IsSuffix ? Value.drop_back(Size) : Value.drop_front(Size)).str();
  }
  return Value.str();
}

/// `${name/.cu/.o}`, for text that is no pattern.
std::string replaced(StringRef Value, StringRef Old, StringRef New, bool All) {
  SmallVector<StringRef> Parts;
  Value.split(Parts, Old, All ? -1 : 1);
  return llvm::join(Parts, New);
}

/// `a.{cu,cpp}`. An option is left alone, as make's `sh` would leave it.
Strings expandBraces(StringRef Word) {
  size_t Open = Word.find('{'), Close = Word.find('}', Open);
  StringRef List = Word.slice(Open + 1, Close);
  if (Close == StringRef::npos || Word.starts_with("-") ||
      !List.contains(',') || Word.take_front(Open).ends_with("$") ||
      Word.take_front(Close).find_first_of("\"'`\\(") != StringRef::npos ||
      Word.count(',') > 16)
    return {Word.str()};
  Strings All;
  for (StringRef Item : llvm::split(List, ','))
    llvm::append_range(
        All,
        expandBraces(
            (Word.take_front(Open) + Item + Word.substr(Close + 1)).str()));
  return All;
}

} // namespace

class Expander::Fields {
public:
  explicit Fields(std::string Separators) : Separators(std::move(Separators)) {}

  void append(StringRef Text) { (Open ? *Open : Open.emplace()) += Text; }
  void appendSplit(StringRef Text) {
    for (char C : Text)
      if (Separators.find(C) == std::string::npos)
        append({&C, 1});
      else
        endField();
  }
  void endField() {
    if (Open)
      Done.push_back(*std::exchange(Open, std::nullopt));
  }

  Strings Done;

private:
  std::string Separators;
  std::optional<std::string> Open;
};

bool Expander::isTooLong() const {
  return ExpandedBytes > limits::CommandBytes;
}

Strings Expander::fields(ArrayRef<StringRef> Words) {
  std::optional<Strings> Separators = Now.Vars.lookup("IFS");
  Fields All(Separators && !Separators->empty() &&
                     !hasUnknown(Separators->front())
                 ? Separators->front()
                 : " \t\n");
  for (StringRef Written : Words)
    for (StringRef Word : expandBraces(Written)) {
      expand(Word, /*InQuotes=*/false, All);
      All.endField();
    }
  return std::move(All.Done);
}

std::string Expander::text(StringRef Word) {
  Fields All("");
  expand(Word, /*InQuotes=*/false, All);
  All.endField();
  return llvm::join(All.Done, " ");
}

void Expander::assign(StringRef Assignment) {
  StringRef Head = assignmentHead(Assignment);
  StringRef Variable = Head.take_while(isNameCharacter);
  StringRef Written = Assignment.drop_front(Head.size());
  Strings Value;
  if (Head.ends_with("+="))
    Value = Now.Vars.lookup(Variable).value_or(Strings());
  if (Head.contains('[')) {
    Value = {unknownValue(Variable)};
  } else if (Written.consume_front("(")) {
    std::vector<StringRef> Items;
    Lexer In(Written, /*QuotesSpanLines=*/true);
    do
      In.skipLineEnds();
    while (!Items.emplace_back(In.word()).empty());
    llvm::append_range(Value, fields(Items));
  } else {
    Value.resize(std::max<size_t>(Value.size(), 1));
    Value.front() += text(Written);
  }
  for (const std::string &Item : Value)
    ExpandedBytes += Head.ends_with("+=") ? Item.size() + 1 : 0;
  Now.Vars.set(Variable, std::move(Value));
}

void Expander::expand(StringRef Word, bool InQuotes, Fields &Into) {
  if (!InQuotes && (Word == "~" || Word.starts_with("~/"))) {
    insert(valueOf("HOME").value_or(Strings()), /*InQuotes=*/true, Into);
    Word = Word.drop_front();
  }
  while (!Word.empty() && !isTooLong()) {
    size_t Length = 1;
    char C = Word.front();
    if (C == '\\' && Word.size() > 1 &&
        (!InQuotes || StringRef("\"\\$`\n").contains(Word[1]))) {
      if (Word[Length++] != '\n')
        Into.append(Word.substr(1, 1));
    } else if (C == '$') {
      Length = expandDollar(Word, InQuotes, Into);
    } else if (C == '`' || C == '"' || (C == '\'' && !InQuotes)) {
      Length = lengthOfNested(Word);
      StringRef Inside =
          insideOf(Word.take_front(Length), Length != StringRef::npos);
      // An empty list in quotes gives no argument, not an empty one.
      if (C == '"' && Inside != "$@" && !Inside.ends_with("@}") &&
          !Inside.ends_with("[@]}"))
        Into.append("");
      if (C == '`')
        insert({OutputOf(Inside)}, InQuotes, Into);
      else if (C == '"')
        expand(Inside, /*InQuotes=*/true, Into);
      else
        Into.append(Inside);
    } else {
      Length = std::max<size_t>(Word.find_first_of("\\$`\"'"), 1);
      Into.append(Word.take_front(Length));
    }
    Word = Word.substr(Length);
  }
}

size_t Expander::expandDollar(StringRef Text, bool InQuotes, Fields &Into) {
  size_t Length = InQuotes && Text.starts_with("$'") ? 0 : lengthOfNested(Text);
  if (Length == 0) {
    StringRef Variable = Text.substr(1, 1);
    if (!Variable.empty() && !llvm::isDigit(Variable.front()) &&
        isNameCharacter(Variable.front()))
      Variable = Text.drop_front().take_while(isNameCharacter);
    else if (Variable.find_first_of("0123456789@*#?$!") != 0)
      Variable = "";
    if (Variable.empty())
      Into.append("$");
    else
      expandBraced(Variable, InQuotes, Into);
    return Variable.size() + 1;
  }
  StringRef Whole = Text.take_front(Length);
  StringRef Inside = insideOf(Whole, Length != StringRef::npos);
  if (Whole.starts_with("${"))
    expandBraced(Inside, InQuotes, Into);
  else if (Whole.starts_with("$'"))
    Into.append(
        replaced(replaced(Inside, "\\n", "\n", true), "\\t", "\t", true));
  else if (Whole.starts_with("$(("))
    Into.append(
        Unknown{Unknown::Kind::Other, "'" + Whole.str() + "'"}.marker());
  else
    insert({OutputOf(Inside)}, InQuotes, Into);
  return Length;
}

std::optional<Strings> Expander::valueOf(StringRef Variable) {
  if (Variable == "PWD")
    return Strings{Now.Directory};
  if (Variable == "*" || Variable == "BASH_SOURCE")
    return Now.Vars.lookup(Variable == "*" ? "@" : "0");
  if (llvm::is_contained<StringRef>({"?", "$", "!", "RANDOM"}, Variable))
    return Strings{unknownValue(Variable)};
  size_t Number = 0;
  if (Variable != "#" && (Variable.getAsInteger(10, Number) || Number == 0))
    return Now.Vars.lookup(Variable);
  Strings All = *Now.Vars.lookup("@");
  // An unknown may stand for any number of them.
  if (const auto *Some = llvm::find_if(ArrayRef(All), hasUnknown);
      Some != All.data() + All.size() &&
      (Number == 0 || Some < All.data() + Number - 1))
    return Strings{*Some};
  if (Number == 0)
    return Strings{std::to_string(All.size())};
  return Number <= All.size() ? std::optional(Strings{All[Number - 1]})
                              : std::nullopt;
}

void Expander::expandBraced(StringRef Inside, bool InQuotes, Fields &Into) {
  StringRef Variable = Inside.take_while(isNameCharacter);
  if (Variable.empty())
    Variable = Inside.take_front();
  StringRef Rest = Inside.drop_front(Variable.size());
  std::optional<Strings> Value = valueOf(Variable);
  bool IsList = Variable == "@" || Rest.consume_front("[@]");
  if (Value && (Variable == "*" || Rest.consume_front("[*]")))
    Value = Strings{llvm::join(*Value, " ")};
  Rest.consume_front("[0]");
  Strings Items = Value.value_or(Strings());
  if (!IsList)
    Items.resize(1);
  bool IsEmpty = llvm::all_of(Items, std::mem_fn(&std::string::empty));
  if (IsEmpty)
    Unset = Variable.str();
  if (Rest.empty() || llvm::any_of(Items, hasUnknown))
    return insert(Items, InQuotes, Into);

  bool IsMissing = Rest.consume_front(":") ? IsEmpty : !Value;
  bool HasColon = Rest.data()[-1] == ':';
  StringRef Operator =
      Rest.take_front(Rest.size() > 1 && Rest[0] == Rest[1] &&
                              StringRef("%#/").contains(Rest[0])
                          ? 2
                          : 1);
  Rest = Rest.drop_front(Operator.size());
  if (Operator == "-" || Operator == "=" || Operator == "+") {
    if (Operator == "=" && IsMissing)
      Now.Vars.set(Variable, Items = {text(Rest)});
    if (Operator == "=" || IsMissing == (Operator == "+"))
      return insert(Items, InQuotes, Into);
    if (InQuotes || Rest.find_first_of("\"'") != StringRef::npos)
      return expand(Rest, InQuotes, Into);
    return insert({text(Rest)}, InQuotes, Into);
  }
  auto [Old, New] = Rest.split('/');
  std::string Pattern = text(Operator.starts_with("/") ? Old : Rest);
  for (std::string &Item : Items) {
    bool IsPlain = !HasColon && !hasUnknown(Pattern) && Item.size() < PATH_MAX;
    if (IsPlain && Operator.find_first_of("%#") == 0)
      Item = trimmed(Item, Operator, Pattern);
    else if (IsPlain && Operator.starts_with("/") && !Pattern.empty() &&
             Pattern.find_first_of("*?[%#") == std::string::npos)
      Item = replaced(Item, Pattern, text(New), Operator.size() == 2);
    else if (Operator != "?" || IsMissing)
      Item = unknownValue(Inside);
  }
  insert(Items, InQuotes, Into);
}

void Expander::insert(const Strings &Items, bool InQuotes, Fields &Into) {
  for (const std::string &Item : Items) {
    ExpandedBytes += Item.size() + 1;
    if (isTooLong())
      return;
    if (&Item != &Items.front())
      Into.endField();
    if (InQuotes)
      Into.append(Item);
    else
      Into.appendSplit(Item);
  }
}

std::string withoutQuotes(StringRef Word) {
  // dash prints no quotes, so there they are an argument's own.
  if (!Word.starts_with("'") &&
      !Word.take_front(assignmentHead(Word).size() + 1).ends_with("='"))
    return Word.str();
  std::string Plain;
  while (!Word.empty()) {
    if (Word.consume_front("'")) {
      Plain += Word.split('\'').first;
      Word = Word.split('\'').second;
      continue;
    }
    Word.consume_front("\\");
    Plain += Word.take_front();
    Word = Word.substr(1);
  }
  return Plain;
}

} // namespace culint::shell
