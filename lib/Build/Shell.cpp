#include "Build/Shell.h"

#include "Build/Invocation.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Process.h"

#include <optional>

namespace culint {
namespace {

bool isNameCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }

/// The existing folder that \p Message names, in the quotes of any of make's
/// translations.
StringRef quotedFolderIn(StringRef Message) {
  StringRef Path = Message.substr(Message.find('/'));
  for (StringRef Quote : {"\u00A0»", "»", "」", "”", "“", "\"", "'"})
    if (StringRef Folder = Path.rsplit(Quote).first;
        Folder != Path && llvm::sys::fs::is_directory(Folder))
      return Folder;
  return "";
}

/// `${name%.cu}` and its kin, of which \p Operation is what follows the name.
std::optional<std::string> modified(StringRef Value, StringRef Operation) {
  if (Operation.consume_front(":-"))
    return (Value.empty() ? Operation : Value).str();
  bool IsSuffix = Operation.consume_front("%");
  if (!IsSuffix && !Operation.consume_front("#"))
    return std::nullopt;
  bool IsLongest = Operation.consume_front(IsSuffix ? "%" : "#");
  auto Pattern = llvm::expectedToOptional(llvm::GlobPattern::create(Operation));
  if (!Pattern || Operation.contains('$') || Value.size() > PATH_MAX)
    return std::nullopt;
  for (size_t Step = 0; Step <= Value.size(); ++Step)
    if (size_t Size = IsLongest ? Value.size() - Step : Step; Pattern->match(
            IsSuffix ? Value.take_back(Size) : Value.take_front(Size)))
      return (IsSuffix ? Value.drop_back(Size) : Value.drop_front(Size)).str();
  return Value.str();
}

/// A `for` loop. Any other has no values, and its body is read once.
struct Loop {
  std::string Variable;
  /// Those still to come, last first. An empty one stands for what is unknown.
  std::vector<std::string> Values;
  /// The script from its `do` on, and the directories there.
  StringRef Body;
  std::vector<std::string> Subshells;
};

class ScriptReader {
public:
  ScriptReader(StringRef Script, StringRef Directory)
      : Rest(Script), MakeDirectories{Directory.str()}, Previous(Directory) {}

  std::vector<Command> read() && {
    while (!Rest.empty())
      if (!readMakeMessage())
        readLine();
    return std::move(Commands);
  }

private:
  bool readMakeMessage() {
    auto [Line, Next] = Rest.split('\n');
    auto [Program, Message] = Line.rtrim().split(": ");
    if (Program.contains(' ') ||
        !(Program.contains("make") || Program == "ninja"))
      return false;
    if (Message.consume_front("Entering directory "))
      MakeDirectories.push_back(
          resolvePath(MakeDirectories.back(), Message.trim("`'")));
    else if (Message.starts_with("Leaving directory ") &&
             MakeDirectories.size() > 1)
      MakeDirectories.pop_back();
    else if (StringRef Folder = quotedFolderIn(Message); !Folder.empty())
      enterOrLeave(Program, Folder);
    Rest = Next;
    return true;
  }

  /// In any language, a make names its folder first to enter, then to leave.
  void enterOrLeave(StringRef Make, StringRef Folder) {
    if (!Entered.empty() && Entered.back() == std::pair(Make, Folder) &&
        MakeDirectories.size() > 1) {
      Entered.pop_back();
      MakeDirectories.pop_back();
    } else {
      Entered.emplace_back(Make, Folder);
      MakeDirectories.push_back(resolvePath("/", Folder));
    }
  }

  void readLine() {
    Subshells = {MakeDirectories.back()};
    SimpleCommands = 0;
    ExpandedBytes = 0;
    Opening = Rest.take_front(60).split('\n').first;
    // A loop that ends with the line goes on in the same shell.
    do {
      readToLineEnd();
      IsRepeating = false;
      endCommand();
    } while (IsRepeating);
    if (SimpleCommands == 1)
      MakeDirectories.back() = Subshells.front();
  }

  void readToLineEnd() {
    while (!Rest.empty() && !Rest.consume_front("\n")) {
      if (consumeContinuation() || Rest.consume_front(" ") ||
          Rest.consume_front("\t"))
        continue;
      if (Rest.front() == '#')
        Rest = Rest.drop_until([](char C) { return C == '\n'; });
      else if (!readRedirection() && !readOperator())
        readWord(Words);
    }
  }

  bool consumeContinuation() { return Rest.consume_front("\\\n"); }

  bool readRedirection() {
    StringRef Operator = Rest.drop_while(llvm::isDigit);
    Operator.consume_front("&");
    if (!Operator.starts_with(">") && !Operator.starts_with("<"))
      return false;
    Rest = Operator.ltrim("<>&").ltrim(" \t");
    std::vector<std::string> File;
    readWord(File);
    return true;
  }

  bool readOperator() {
    char C = Rest.front();
    if (!StringRef(";&|()").contains(C))
      return false;
    Rest = Rest.drop_front();
    endCommand();
    if (C == '(')
      Subshells.push_back(std::string(Subshells.back()));
    else if (C == ')' && Subshells.size() > 1)
      Subshells.pop_back();
    return true;
  }

  /// Appends one word, or as many as its unquoted variables expand to.
  void readWord(std::vector<std::string> &Into) {
    std::optional<std::string> Word;
    auto Append = [&](StringRef Text) {
      (Word ? *Word : Word.emplace()) += Text;
    };
    bool InQuotes = false;
    while (!Rest.empty()) {
      char C = Rest.front();
      // A line of make's own chatter may hold a lone quote.
      if (C == '\n' || (!InQuotes && StringRef(" \t;&|()<>").contains(C)))
        break;
      if (consumeContinuation())
        continue;
      if (std::optional<std::string> Value = readExpansion()) {
        ExpandedBytes += Value->size();
        if (ExpandedBytes > limits::CommandBytes)
          return giveUp();
        if (InQuotes || (Word && StringRef(*Word).ends_with("="))) {
          Append(*Value);
          continue;
        }
        for (char Expanded : *Value)
          if (!llvm::isSpace(Expanded))
            Append({&Expanded, 1});
          else if (Word)
            Into.push_back(*std::exchange(Word, std::nullopt));
        continue;
      }
      Rest = Rest.drop_front();
      if (C == '"') {
        InQuotes = !InQuotes;
        Append("");
      } else if (C == '\'' && !InQuotes) {
        Append(takeUntil('\''));
      } else if (C == '\\' && !Rest.empty() &&
                 (!InQuotes || StringRef("\"\\$`").contains(Rest.front()))) {
        Append(Rest.take_front());
        Rest = Rest.drop_front();
      } else {
        Append({&C, 1});
      }
    }
    if (Word)
      Into.push_back(std::move(*Word));
  }

  void giveUp() {
    Commands.push_back({.Arguments = {Opening.str()}, .IsTooLong = true});
    Words.clear();
    Rest = "";
  }

  StringRef takeUntil(char Close) {
    StringRef Text =
        Rest.take_until([&](char C) { return C == Close || C == '\n'; });
    Rest = Rest.drop_front(Text.size());
    Rest.consume_front({&Close, 1});
    return Text;
  }

  StringRef takeParenthesised() {
    unsigned Open = 1;
    StringRef Text = Rest.take_until([&](char C) {
      Open += C == '(' ? 1 : 0;
      return C == '\n' || (C == ')' && --Open == 0);
    });
    Rest = Rest.drop_front(Text.size());
    Rest.consume_front(")");
    return Text;
  }

  std::optional<std::string> readExpansion() {
    if (Rest.consume_front("`"))
      return substitute(takeUntil('`'));
    if (Rest.consume_front("$("))
      return substitute(takeParenthesised());
    if (Rest.consume_front("${"))
      return variable(takeUntil('}'));
    StringRef Variable = Rest.drop_front().take_while(isNameCharacter);
    if (Rest.starts_with("$@") || Rest.starts_with("$*"))
      Variable = Rest.substr(1, 1);
    if (Rest.front() != '$' || Variable.empty())
      return std::nullopt;
    Rest = Rest.drop_front(Variable.size() + 1);
    return variable(Variable);
  }

  std::string substitute(StringRef Script) {
    if (Script == "pwd")
      return Subshells.back();
    // Automake finds a source with `test -f 'a.cu' || echo 'srcdir/'`a.cu.
    if (Script.starts_with("test -f "))
      return Script.rsplit("echo ").second.trim('\'').str();
    NotRun.push_back(Script.str());
    return "";
  }

  std::optional<std::string> valueOf(StringRef Variable) const {
    if (Variable == "PWD")
      return Subshells.back();
    if (auto It = Variables.find(Variable); It != Variables.end())
      return It->second;
    return llvm::sys::Process::GetEnv(Variable);
  }

  std::string variable(StringRef Spelling) {
    StringRef Variable = Spelling.take_while(isNameCharacter);
    std::optional<std::string> Value = valueOf(Variable);
    if (Variable != Spelling)
      Value = modified(Value.value_or(""), Spelling.substr(Variable.size()));
    if (!Value || Value->empty())
      Unset.push_back(Spelling.str());
    return Value.value_or("");
  }

  bool readAssignment(StringRef Word) {
    auto [Variable, Value] = Word.split('=');
    if (!Word.contains('=') || !llvm::all_of(Variable, isNameCharacter))
      return false;
    Variables[Variable] = Value.str();
    return true;
  }

  void endCommand() {
    static constexpr StringLiteral Keywords[] = {
        "if", "then", "else", "elif", "do", "while", "!", "{", "export"};
    std::vector<std::string> All = std::exchange(Words, {});
    ArrayRef<std::string> Arguments = All;
    if (!Arguments.empty()) {
      Loop Header = std::exchange(Next, {});
      if (Arguments[0] == "do")
        Loops.push_back(std::move(Header));
    }
    while (!Arguments.empty() && (llvm::is_contained(Keywords, Arguments[0]) ||
                                  readAssignment(Arguments[0])))
      Arguments = Arguments.drop_front();
    if (!Arguments.empty()) {
      ++SimpleCommands;
      if (!followLoop(Arguments) && !changeDirectory(Arguments))
        Commands.push_back(
            {Subshells.back(), Arguments.vec(), "", NotRun, Unset});
    }
    NotRun.clear();
    Unset.clear();
  }

  bool followLoop(ArrayRef<std::string> Arguments) {
    if (Arguments[0] == "done" && !Loops.empty()) {
      Next = Loops.pop_back_val();
      if (Next.Values.empty())
        return true;
      RepeatedBytes += Next.Body.size() - Rest.size();
      Rest = Next.Body;
      Subshells = Next.Subshells;
      IsRepeating = true;
      if (RepeatedBytes > limits::CommandBytes)
        giveUp();
    } else if (Arguments.size() > 2 && Arguments[0] == "for" &&
               Arguments[2] == "in") {
      Next = {Arguments[1], valuesOfLoop(Arguments.drop_front(3)), Rest,
              Subshells};
    } else {
      return false;
    }
    Variables[Next.Variable] = Next.Values.back();
    Next.Values.pop_back();
    return true;
  }

  std::vector<std::string> valuesOfLoop(ArrayRef<std::string> List) const {
    std::vector<std::string> Values;
    for (StringRef Word : List) {
      if (!isPattern(Word)) {
        Values.push_back(Word.str());
        continue;
      }
      StringRef Here = Subshells.back();
      for (const std::string &Path : filesMatching(resolvePattern(Here, Word)))
        Values.emplace_back(Word[0] == '/' ? Path : relativePath(Path, Here));
    }
    if (Values.empty() || !NotRun.empty())
      Values.emplace_back();
    std::ranges::reverse(Values);
    return Values;
  }

  bool changeDirectory(ArrayRef<std::string> Arguments) {
    StringRef Program = Arguments.front();
    if (Program != "cd" && Program != "pushd" && Program != "popd")
      return false;
    std::string &Here = Subshells.back();
    std::string To = Arguments.back() == "-"
                         ? Previous
                         : resolvePath(Here, Arguments.back());
    if (Program == "pushd")
      Pushed.push_back(Here);
    else if (Program == "popd")
      To = Pushed.empty() ? Here : Pushed.pop_back_val();
    Previous = std::exchange(Here, To);
    return true;
  }

  StringRef Rest;
  std::vector<std::string> MakeDirectories;
  SmallVector<std::pair<StringRef, StringRef>> Entered;
  /// The directory of the current line, and of each subshell open in it.
  std::vector<std::string> Subshells;
  /// Where `cd -` and `popd` go.
  std::string Previous;
  SmallVector<std::string> Pushed;
  unsigned SimpleCommands = 0;
  size_t ExpandedBytes = 0;
  /// How the current line starts.
  StringRef Opening;
  StringMap<std::string> Variables;
  std::vector<std::string> Words;
  std::vector<std::string> NotRun, Unset;
  /// Those that are open, and the one that a `do` would open.
  SmallVector<Loop, 1> Loops;
  Loop Next;
  size_t RepeatedBytes = 0;
  bool IsRepeating = false;
  std::vector<Command> Commands;
};

/// A log that is saved from a terminal or a CI job has them, also in commands.
std::string withoutColors(StringRef Log) {
  std::string Plain;
  while (!Log.empty()) {
    auto [Text, Code] = Log.split("\x1B[");
    Plain += Text;
    Log = Code.ltrim("0123456789;").substr(1);
  }
  return Plain;
}

} // namespace

std::vector<Command> splitScript(StringRef Script, StringRef Directory) {
  std::string Lines =
      llvm::join(llvm::split(withoutColors(Script), "\r\n"), "\n");
  llvm::replace(Lines, '\r', '\n');
  return ScriptReader(Lines, Directory).read();
}

std::string joinForShell(ArrayRef<std::string> Words) {
  std::string Line;
  llvm::raw_string_ostream OS(Line);
  llvm::ListSeparator Space(" ");
  for (StringRef Word : Words) {
    OS << Space;
    if (!Word.empty() &&
        Word.find_first_of(" \t\n\"'\\$`&|;<>()#") == StringRef::npos)
      OS << Word;
    else
      OS << '\'' << llvm::join(llvm::split(Word, '\''), "'\\''") << '\'';
  }
  return Line;
}

std::string cmakeTargetOf(StringRef Path) {
  StringRef Inside = Path.rsplit("CMakeFiles/").second.split('/').first;
  return Inside.consume_back(".dir") ? Inside.str() : "";
}

} // namespace culint
