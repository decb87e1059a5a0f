#include "Shell/Syntax.h"

#include "Shell/Lexer.h"
#include "Support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

namespace culint::shell {
namespace {

using enum Node::Kind;

bool isMessage(StringRef Line) {
  auto [Program, Said] = Line.split(": ");
  return !Said.empty() && Program.find_first_of(" =") == StringRef::npos &&
         (Program.contains("make") || Program == "ninja");
}

/// Ninja's `[3/9] ` before a command.
StringRef withoutProgress(StringRef Text) {
  StringRef After = Text.substr(1).ltrim("0123456789/");
  return Text.starts_with("[") && After.consume_front("] ") ? After : Text;
}

class Parser {
public:
  explicit Parser(StringRef Text)
      : In(Text, /*QuotesSpanLines=*/Text.starts_with("#!")),
        RetryBytes(limits::CommandBytes) {}

  std::vector<Node> parseAll() && {
    std::vector<Node> Lines;
    for (In.skipLineEnds(); !In.Rest.empty(); In.skipLineEnds())
      Lines.push_back(parseLine());
    return Lines;
  }

private:
  Node parseLine() {
    StringRef Line = In.Rest.split('\n').first;
    if (isMessage(Line)) {
      In.Rest = In.Rest.drop_front(Line.size());
      return {Message, Line.rtrim()};
    }
    if (Line.starts_with("+") && Line.ltrim('+').starts_with(" ")) {
      In.Rest = In.Rest.ltrim('+');
      return {Traced, Line, In.literalWords()};
    }
    StringRef Start = In.Rest = withoutProgress(In.Rest);
    // Prose that opens with "if" must not cost a pass over the rest each time.
    if (RetryBytes > 0) {
      In.HasFailed = false;
      Node Parsed = sequence(/*SpansLines=*/false);
      if (!In.HasFailed && In.atLineEnd())
        return Parsed;
      RetryBytes -= In.Rest.data() - Start.data();
    }
    In.restartAt(Start);
    Node Pieces{Unparsed, Line};
    while (!In.atLineEnd())
      Pieces.Children.push_back({Simple, Line, In.lenientWords()});
    return Pieces;
  }

  Node finished(Node N, const char *Start) const {
    N.Text = StringRef(Start, In.Rest.data() - Start).trim();
    return N;
  }

  void expect(StringRef Keyword) {
    In.skipLineEnds();
    In.HasFailed |= !In.consumeWord(Keyword);
  }

  bool atEndOfSequence() {
    static constexpr StringLiteral Closers[] = {"then", "else", "elif", "fi",
                                                "do",   "done", "esac", "}"};
    return In.HasFailed || In.atLineEnd() || In.Rest.starts_with(")") ||
           In.Rest.starts_with(";;") || In.Rest.starts_with(";&") ||
           llvm::is_contained(Closers, In.peekPlainWord());
  }

  Node sequence(bool SpansLines = true) {
    const char *Start = In.Rest.data();
    Node All{Sequence};
    for (;;) {
      if (SpansLines)
        In.skipLineEnds();
      if (atEndOfSequence())
        return finished(std::move(All), Start);
      All.Children.push_back(pipeline());
      while (!In.HasFailed && (In.at("&&") || In.at("||"))) {
        Node Joined{In.at("&&") ? And : Or};
        In.Rest = In.Rest.drop_front(2);
        In.skipLineEnds();
        Joined.Children.push_back(pipeline());
        Joined.Text = Joined.Children.front().Text;
        All.Children.push_back(std::move(Joined));
      }
      if (!atEndOfSequence())
        In.HasFailed |= !In.consume(";") && !In.consume("&");
    }
  }

  Node pipeline() {
    In.skipBlanks();
    const char *Start = In.Rest.data();
    bool IsNegated = In.consumeWord("!");
    Node All{Pipeline};
    do {
      if (!All.Children.empty())
        In.skipLineEnds();
      All.Children.push_back(command());
    } while (!In.HasFailed && !In.at("||") &&
             (In.consume("|&") || In.consume("|")));
    Node Result = All.Children.size() == 1 ? std::move(All.Children.front())
                                           : finished(std::move(All), Start);
    if (!IsNegated)
      return Result;
    Node Negation{Not, Result.Text};
    Negation.Children.push_back(std::move(Result));
    return Negation;
  }

  Node command() {
    llvm::scope_exit Leave([&] { --Depth; });
    In.HasFailed |= ++Depth > limits::Nesting;
    In.skipBlanks();
    const char *Start = In.Rest.data();
    Node N;
    if (!In.HasFailed && !compound(N))
      simple(N);
    while (!In.HasFailed && In.consumeRedirection(N))
      ;
    return finished(std::move(N), Start);
  }

  bool compound(Node &N) {
    if (In.at("((")) {
      N = {Arithmetic, {}, {In.parenthesised()}};
    } else if (In.consume("(")) {
      N = sequence();
      N.K = Subshell;
      In.HasFailed |= !In.consume(")");
    } else if (In.consumeWord("{")) {
      N = sequence();
      expect("}");
    } else if (In.consumeWord("if")) {
      ifClause(N);
    } else if (StringRef Word = In.peekPlainWord();
               Word == "while" || Word == "until") {
      In.consumeWord(Word);
      N.K = Word == "while" ? While : Until;
      N.Children.push_back(sequence());
      loopBody(N);
    } else if (In.consumeWord("for")) {
      forClause(N);
    } else if (In.consumeWord("case")) {
      caseClause(N);
    } else if (In.consumeWord("function")) {
      N.Words = {In.word()};
      functionBody(N);
    } else if (In.peekPlainWord() == "[[") {
      N.Words = In.wordsOfTest();
    } else {
      return false;
    }
    return true;
  }

  void simple(Node &N) {
    bool IsEmpty = true;
    for (; !In.HasFailed; IsEmpty = false)
      if (!In.consumeRedirection(N)) {
        StringRef Word = In.word();
        if (Word.empty())
          break;
        N.Words.push_back(Word);
      }
    In.HasFailed |= IsEmpty;
    if (N.Words.size() == 1 && In.at("("))
      functionBody(N);
  }

  void functionBody(Node &N) {
    N.K = Function;
    In.HasFailed |= In.consume("(") && !In.consume(")");
    In.skipLineEnds();
    In.HasFailed |= !In.at("{") && !In.at("(");
    N.Children.push_back(command());
  }

  void ifClause(Node &N) {
    N.K = If;
    do {
      N.Children.push_back(sequence());
      expect("then");
      N.Children.push_back(sequence());
    } while (!In.HasFailed && In.consumeWord("elif"));
    if (In.consumeWord("else"))
      N.Children.push_back(sequence());
    expect("fi");
  }

  void loopBody(Node &N) {
    expect("do");
    N.Children.push_back(sequence());
    expect("done");
  }

  void forClause(Node &N) {
    if (In.at("((")) {
      N = {Arithmetic, {}, {In.parenthesised()}};
    } else {
      N = {For, {}, {In.word()}};
      if (!In.consumeWord("in"))
        N.Words.emplace_back("\"$@\"");
      else
        for (StringRef Word; !(Word = In.word()).empty();)
          N.Words.push_back(Word);
    }
    In.consume(";");
    loopBody(N);
  }

  void caseClause(Node &N) {
    N = {Case, {}, {In.word()}};
    expect("in");
    for (In.skipLineEnds(); !In.HasFailed && !In.consumeWord("esac");
         In.skipLineEnds()) {
      std::vector<StringRef> Patterns;
      In.consume("(");
      do
        Patterns.push_back(In.word());
      while (In.consume("|"));
      In.HasFailed |= !In.consume(")");
      Node &Body = N.Children.emplace_back(sequence());
      Body.K = Arm;
      Body.Words = std::move(Patterns);
      // Arms that fall through are not followed.
      In.HasFailed |= !In.consume(";;") && In.peekPlainWord() != "esac";
    }
  }

  Lexer In;
  unsigned Depth = 0;
  ptrdiff_t RetryBytes;
};

} // namespace

std::vector<Node> parse(StringRef Text) { return Parser(Text).parseAll(); }

} // namespace culint::shell
