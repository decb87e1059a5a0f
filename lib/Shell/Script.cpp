#include "Shell/Script.h"

#include "Shell/Expander.h"
#include "Shell/Interpreter.h"
#include "Shell/Lexer.h"
#include "Shell/MakeDirectories.h"
#include "Shell/Unknown.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace culint {
namespace {

using namespace shell;
using Kind = Node::Kind;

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

/// Whether \p Line would be pointless or wrong in a shell of its own: it only
/// sets variables, or goes on over several lines with no backslash.
bool needsOneShell(const Node &Line) {
  if (Line.K != Kind::Sequence)
    return false;
  return Line.Text.count('\n') > Line.Text.count("\\\n") ||
         llvm::all_of(Line.Children, [](const Node &N) {
           return N.K == Kind::Function ||
                  (N.K == Kind::Simple && !N.Words.empty() &&
                   (N.Words.front() == "export" || N.Words.front() == "set" ||
                    (!assignmentHead(N.Words.back()).empty() &&
                     N.Words.size() == 1)));
         });
}

bool isScript(StringRef Text, ArrayRef<Node> Lines) {
  auto IsMessage = [](const Node &Line) { return Line.K == Kind::Message; };
  return Text.starts_with("#!") || (llvm::any_of(Lines, needsOneShell) &&
                                    llvm::none_of(Lines, IsMessage));
}

/// Whether \p Line opens a test or a loop whose end was not found.
bool opensUnreadClause(const Node &Line) {
  return Line.K == Kind::Unparsed &&
         llvm::is_contained<StringRef>(
             {"if", "case", "for", "while", "until", "select"},
             Line.Text.ltrim().take_while(llvm::isAlpha));
}

std::vector<Command> readLines(StringRef Text, State Start, bool IsCalled) {
  std::vector<Node> Lines = parse(Text);
  bool IsScript = IsCalled || isScript(Text, Lines);
  MakeDirectories Make(Start.Directory);
  Interpreter Shell(Text, std::move(Start));
  std::string Unread;
  for (const Node &Line : Lines) {
    if (Line.K == Kind::Message)
      Make.readMessage(Line.Text);
    if (Text.starts_with("#!") && Unread.empty() && opensUnreadClause(Line))
      Unread = Unknown{Unknown::Kind::Other,
                       "the meaning of '" + Line.Text.str() + "'"}
                   .marker();
    Shell.Now.Directory = Make.current();
    Shell.Now.OtherDirectories = IsScript ? nullptr : Make.others();
    size_t First = Shell.Commands.size();
    std::optional<Status> Exit = Shell.runLine(Line);
    for (Command &C : llvm::drop_begin(Shell.Commands, First)) {
      Make.noteCommand(C);
      C.Directory += Unread;
    }
    Make.endLine(Shell.Now.Directory,
                 IsScript || Shell.EndsInChangeOfDirectory);
    if (Shell.IsTooLong || (IsScript && Exit && Exit != Status::Failure))
      break;
    // The build cannot be meant to fail, so it is given what it has missed.
    if (IsScript && Exit) {
      std::string Why = "which the script must be given";
      Shell.Now.Vars.doubtUnset(Why);
      if (Shell.Now.Vars.lookup("@")->empty())
        Shell.Now.Vars.set("@", Strings{unknownValue("@", Why)});
    }
  }
  Shell.finish();
  return std::move(Shell.Commands);
}

} // namespace

std::optional<std::string> lookupIn(const Environment *Exported,
                                    StringRef Variable) {
  if (Exported)
    if (auto It = Exported->find(Variable); It != Exported->end())
      return It->second;
  return llvm::sys::Process::GetEnv(Variable);
}

std::vector<Command> splitScript(StringRef Script, StringRef Directory,
                                 const std::optional<ScriptCall> &Call) {
  std::string Text =
      llvm::join(llvm::split(withoutColors(Script), "\r\n"), "\n");
  llvm::replace(Text, '\r', '\n');
  State Start{Variables(Call ? Call->Exported : nullptr), Directory.str(),
              Directory.str()};
  ArrayRef<std::string> Arguments;
  if (Call)
    Arguments = Call->Arguments;
  Start.Vars.set("0",
                 Strings{Arguments.empty() ? "sh" : Arguments.consume_front()});
  Start.Vars.set("@", Arguments.vec());
  return readLines(Text, std::move(Start), Call && !Call->IsOutermost);
}

std::vector<std::string> splitWords(StringRef Text) {
  State Now{Variables(nullptr), "/"};
  Lexer In(Text, /*QuotesSpanLines=*/true);
  std::vector<StringRef> Words;
  for (In.skipLineEnds(); !In.Rest.empty(); In.skipLineEnds())
    llvm::append_range(Words, In.literalWords());
  auto PrintsNothing = [](StringRef) { return std::string(); };
  Strings Fields = Expander(Now, PrintsNothing).fields(Words);
  for (std::string &Each : Fields)
    Each = withoutUnknowns(Each);
  return Fields;
}

// sys::printArg leaves `;`, `'`, `(` and the empty word unquoted, and users
// paste these lines into a shell.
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

bool isShell(StringRef Program) {
  return llvm::is_contained<StringRef>({"sh", "bash", "dash", "ksh", "zsh"},
                                       llvm::sys::path::filename(Program));
}

} // namespace culint
