#include "Shell/Lexer.h"

#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::shell {
namespace {

constexpr StringLiteral Delimiters = " \t\n;&|()<>";

size_t nestedLength(StringRef Text, unsigned Depth);

/// From \p At through the \p Close that ends a quotation or a group.
size_t lengthThrough(StringRef Text, size_t At, char Close, unsigned Depth) {
  if (Depth > limits::Nesting)
    return StringRef::npos;
  bool InQuotes = Close == '"' || Close == '`' || Close == '\'';
  while (At < Text.size() && Text[At] != Close) {
    size_t Length = 0;
    if (Text[At] == '\\')
      Length = 2;
    else if (Close == ')' && Text[At] == '(')
      Length = lengthThrough(Text.substr(At), 1, ')', Depth + 1);
    else if (!InQuotes || (Close == '"' && Text[At] != '\'' &&
                           !Text.substr(At).starts_with("$'") &&
                           !Text.substr(At).starts_with("$\"")))
      Length = nestedLength(Text.substr(At), Depth + 1);
    if (Length == StringRef::npos)
      return Length;
    At += std::max<size_t>(Length, 1);
  }
  return At < Text.size() ? At + 1 : StringRef::npos;
}

size_t nestedLength(StringRef Text, unsigned Depth) {
  if (Text.starts_with("'")) {
    size_t Close = Text.find('\'', 1);
    return Close == StringRef::npos ? Close : Close + 1;
  }
  if (Text.starts_with("\"") || Text.starts_with("`"))
    return lengthThrough(Text, 1, Text.front(), Depth);
  for (StringRef Brackets : {"$()", "${}", "$''"})
    if (Text.starts_with(Brackets.take_front(2)))
      return lengthThrough(Text, 2, Brackets.back(), Depth);
  return 0;
}

} // namespace

size_t lengthOfNested(StringRef Text) { return nestedLength(Text, 0); }

bool isNameCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }

StringRef assignmentHead(StringRef Word) {
  StringRef After = Word.drop_while(isNameCharacter);
  if (After.size() == Word.size() || llvm::isDigit(Word.front()))
    return "";
  if (After.starts_with("["))
    After = After.split(']').second;
  After.consume_front("+");
  return After.consume_front("=") ? Word.drop_back(After.size()) : "";
}

StringRef Lexer::take(size_t Length) {
  StringRef Taken = Rest.take_front(Length);
  Rest = Rest.drop_front(Taken.size());
  return Taken;
}

/// With its continuations.
StringRef Lexer::restOfLine() const {
  if (Rest.begin() < Line.begin() || Rest.begin() >= Line.end()) {
    size_t End = Rest.find('\n');
    while (End != StringRef::npos && Rest.take_front(End).ends_with("\\"))
      End = Rest.find('\n', End + 1);
    Line = Rest.take_front(End);
  }
  return Line.drop_front(Rest.begin() - Line.begin());
}

void Lexer::skipBlanks() {
  do
    Rest = Rest.ltrim(" \t");
  while (Rest.consume_front("\\\n"));
  if (Rest.starts_with("#"))
    take(Rest.find('\n'));
}

void Lexer::skipLineEnds() {
  while (consume("\n"))
    if (const char *Next = std::exchange(AfterHereDocuments, nullptr);
        Next && Next > Rest.data())
      take(Next - Rest.data());
}

bool Lexer::atLineEnd() { return at("\n") || Rest.empty(); }

void Lexer::restartAt(StringRef Text) {
  Rest = Text;
  AfterHereDocuments = nullptr;
}

bool Lexer::at(StringRef Operator) {
  skipBlanks();
  return Rest.starts_with(Operator);
}

bool Lexer::consume(StringRef Operator) {
  skipBlanks();
  return Rest.consume_front(Operator);
}

StringRef Lexer::peekPlainWord() {
  constexpr size_t MaxKeywordLength = 8;
  skipBlanks();
  StringRef Start = Rest.take_front(MaxKeywordLength + 1);
  return Start.take_front(Start.find_first_of(Delimiters));
}

bool Lexer::consumeWord(StringRef Keyword) {
  return peekPlainWord() == Keyword && Rest.consume_front(Keyword);
}

StringRef Lexer::wordUntil(StringRef Stops) {
  skipBlanks();
  StringRef Within = restOfLine();
  size_t At = assignmentHead(Within).size();
  if (QuotesSpanLines || At != 0)
    Within = Rest;
  if (At != 0 && Within.substr(At).starts_with("("))
    At = lengthThrough(Within, At + 1, ')', 0);
  while (At < Within.size() && !Stops.contains(Within[At])) {
    size_t Length = Within[At] == '\\' ? 2 : lengthOfNested(Within.substr(At));
    At = Length == StringRef::npos ? Length : At + std::max<size_t>(Length, 1);
  }
  if (At != StringRef::npos)
    return take(At);
  HasFailed = true;
  return take(restOfLine().size());
}

StringRef Lexer::word() { return wordUntil(Delimiters); }

StringRef Lexer::parenthesised() {
  size_t Length = lengthThrough(restOfLine(), 1, ')', 0);
  HasFailed |= Length == StringRef::npos;
  return take(std::min(Length, restOfLine().size()));
}

StringRef Lexer::readHereDocument(StringRef Delimiter) {
  StringRef Body =
      Rest.substr(AfterHereDocuments ? AfterHereDocuments - Rest.data()
                                     : restOfLine().size() + 1);
  for (StringRef Left = Body; !Left.empty();) {
    StringRef Each = Left.split('\n').first;
    Left = Left.substr(Each.size() + 1);
    if (Each.ltrim('\t') == Delimiter) {
      AfterHereDocuments = Left.data();
      return Body.take_front(Each.data() - Body.data());
    }
  }
  HasFailed = true;
  return "";
}

bool Lexer::consumeRedirection(Node &Of) {
  skipBlanks();
  StringRef Descriptor = Rest.take_while(llvm::isDigit);
  StringRef After = Rest.drop_front(Descriptor.size());
  if (After.starts_with("&>"))
    After = After.drop_front();
  if (!After.starts_with(">") && !After.starts_with("<"))
    return false;
  StringRef Operator = After.take_front(After.find_first_not_of("<>&|"));
  Rest = After.drop_front(Operator.size());
  Of.RedirectsOutput |= Operator.contains('>') && Descriptor != "2";
  // `<(command)` is read as the name of a file.
  if (at("<(") || at(">("))
    take(1);
  StringRef Target = at("(") ? parenthesised() : word();
  if (Operator == "<<" && Target == "-")
    Target = word();
  if (Operator == "<<")
    Of.HereDocument = readHereDocument(Target.ltrim('-').trim("'\"\\"));
  return true;
}

std::vector<StringRef> Lexer::wordsOfTest() {
  std::vector<StringRef> Words;
  while (!HasFailed && (Words.empty() || Words.back() != "]]")) {
    skipLineEnds();
    HasFailed |=
        Words.emplace_back(at("]]") ? take(2) : wordUntil(" \t\n;")).empty();
  }
  return Words;
}

std::vector<StringRef> Lexer::lenientWords() {
  std::vector<StringRef> Words;
  // Nothing is looked for beyond the line.
  Lexer Within(restOfLine(), /*QuotesSpanLines=*/false);
  for (Node Ignored; !Within.atLineEnd();) {
    if (Within.consumeRedirection(Ignored))
      continue;
    if (Words.emplace_back(Within.word()).empty()) {
      Words.pop_back();
      Within.take(1);
      break;
    }
  }
  take(Within.Rest.data() - Rest.data());
  return Words;
}

std::vector<StringRef> Lexer::literalWords() {
  std::vector<StringRef> Words;
  Lexer Within(take(restOfLine().size()), /*QuotesSpanLines=*/false);
  while (!Within.atLineEnd())
    Words.push_back(Within.wordUntil(" \t\n"));
  return Words;
}

} // namespace culint::shell
