// Simple commands: assignments, the shell's own commands, and programs.

#include "Shell/Expander.h"
#include "Shell/Interpreter.h"
#include "Shell/Lexer.h"
#include "Shell/Unknown.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"

namespace culint::shell {

static bool isAssignment(StringRef Word) {
  return !assignmentHead(Word).empty();
}

static bool isDeclaration(StringRef Program) {
  return llvm::is_contained<StringRef>(
      {"export", "readonly", "declare", "typeset", "local"}, Program);
}

/// Nothing for a device or a pipe, which may have no end.
static std::optional<std::string> readPlainFile(const std::string &Path) {
  if (!llvm::sys::fs::is_regular_file(Path))
    return std::nullopt;
  return llvm::expectedToOptional(readTextFile(Path, "script"));
}

Status Interpreter::runSimple(const Node &N) {
  auto OutputOf = std::bind_front(&Interpreter::outputOf, this);
  Expander With(Now, OutputOf);
  ArrayRef<StringRef> Assignments = ArrayRef(N.Words).take_while(isAssignment);
  ArrayRef<StringRef> Words = ArrayRef(N.Words).drop_front(Assignments.size());
  Strings Arguments;
  if (!Words.empty() && isDeclaration(Words.front()))
    declare(Words, With);
  else if (!Words.empty() && Words.front() == "[[")
    for (StringRef Word : Words)
      Arguments.push_back(With.text(Word));
  else
    Arguments = With.fields(Words);

  // Those before a command are for it alone.
  std::optional<Variables> Outer;
  if (!Arguments.empty() && !Assignments.empty())
    Outer = Now.Vars;
  for (StringRef Each : Assignments) {
    With.assign(Each);
    if (Outer)
      Now.Vars.exportFromNowOn(Each.take_while(isNameCharacter));
  }
  EndsInChangeOfDirectory = false;
  if (With.isTooLong())
    charge(limits::CommandBytes + 1);
  if (Arguments.empty() || IsTooLong)
    return N.Text.contains("$(") || N.Text.contains('`') ? Status::LikelySuccess
                                                         : Status::Success;
  Status Result = dispatch(N, std::move(Arguments), std::move(With.Unset));
  if (Outer)
    Now.Vars = std::move(*Outer);
  return Result;
}

/// Only what bears on later lines is followed: the trace has the rest.
void Interpreter::runTraced(const Node &N) {
  Strings Arguments;
  for (StringRef Word : N.Words)
    Arguments.push_back(withoutQuotes(Word));
  if (Arguments.empty())
    return;
  StringRef Program = Arguments.front();
  if (Program == "cd" || Program == "pushd" || Program == "popd")
    return changeDirectory(Arguments);
  // dash prints `A='b c'` as `A=b c`, so a line that is all of them is one.
  bool Exports = Program == "export";
  if (Exports || (isAssignment(Program) &&
                  (Arguments.size() == 1 || Arguments[1].starts_with("-")))) {
    std::string Whole =
        llvm::join(ArrayRef(Arguments).drop_front(Exports), " ");
    auto [Variable, Value] = StringRef(Whole).split('=');
    if (isAssignment(Whole))
      Now.Vars.set(Variable, Strings{Value.str()});
    if (Exports && !Variable.empty())
      Now.Vars.exportFromNowOn(Variable);
    return;
  }
  if (llvm::is_contained<StringRef>({"for", "case", "eval", ".", "source"},
                                    Program) ||
      isDeclaration(Program) || answerQuery(Arguments, Now, BuildTree))
    return;
  Commands.push_back({.Directory = Now.Directory,
                      .Arguments = std::move(Arguments),
                      .Line = line(),
                      .Exported = Now.Vars.exported(),
                      .OtherDirectories = Now.OtherDirectories});
}

Status Interpreter::dispatch(const Node &N, Strings Arguments,
                             std::string Unset) {
  StringRef Program = Arguments.front();
  if (auto It = Functions.find(Program); It != Functions.end()) {
    It->second.IsCalled = true;
    return call(*It->second.Body, ArrayRef(Arguments).drop_front().vec());
  }
  for (auto &[Function, Each] : Functions)
    Each.MayBeCalled |=
        hasUnknown(Program) || llvm::any_of(Arguments, [&](StringRef Argument) {
          return Argument.contains(Function);
        });
  if (std::optional<Status> Done = runBuiltin(Arguments))
    return *Done;
  // A substitution is after a value, and decides nothing about what is built.
  if (std::optional<Answer> Known =
          answerQuery(Arguments, Now, Output ? "" : BuildTree)) {
    if (!N.RedirectsOutput)
      print(Known->Output);
    return Known->Exit;
  }
  if (isShell(Program) && N.HereDocument &&
      llvm::all_of(llvm::drop_begin(Arguments),
                   [](StringRef Word) { return Word.starts_with("-"); }))
    return runShellOn(N.HereDocument->str());

  if (Output && !N.RedirectsOutput)
    print(Program == "cat" && Arguments.size() == 2
              ? readPlainFile(resolvePath(Now.Directory, Arguments[1]))
              : std::nullopt);
  if (Program == "exec" && Arguments.size() > 1) {
    Skipping = Jump::Exit;
    ExitStatus = Status::Success;
  }
  Commands.push_back({.Directory = Now.Directory,
                      .Arguments = std::move(Arguments),
                      .Line = line(),
                      .Unset = std::move(Unset),
                      .Exported = Now.Vars.exported(),
                      .OtherDirectories = Now.OtherDirectories,
                      .MayNotRun = Undecided != 0});
  return Status::LikelySuccess;
}

std::optional<Status> Interpreter::runBuiltin(ArrayRef<std::string> Arguments) {
  StringRef Program = Arguments.front();
  ArrayRef<std::string> Rest = Arguments.drop_front();
  static constexpr std::pair<StringLiteral, Jump> Jumps[] = {
      {"continue", Jump::Continue},
      {"break", Jump::Break},
      {"return", Jump::Return},
      {"exit", Jump::Exit}};
  for (auto [Keyword, Kind] : Jumps)
    if (Program == Keyword) {
      Skipping = Kind;
      ExitStatus = Kind < Jump::Return ? Status::Success
                   : Rest.empty() || hasUnknown(Rest[0])
                       ? Status::LikelySuccess
                       : statusOf(Rest[0] == "0");
      return ExitStatus;
    }
  if (Program == "eval") {
    std::string Text = llvm::join(Rest, " ");
    if (!Rest.empty() && hasUnknown(Rest[0]))
      Now.Vars.doubtUnset(formatv("which line {0} may set", line()));
    return runText(std::move(Text));
  }
  if ((Program == "." || Program == "source") && !Rest.empty())
    return source(Rest[0]);
  if (Program == "read" || Program == "let" || Program == "mapfile" ||
      Program == "readarray" || Program == "getopts") {
    if (Program == "getopts" && Now.Vars.lookup("@")->empty())
      return Status::Failure;
    havocVariablesIn(llvm::join(Rest, " ") + " REPLY OPTARG OPTIND");
    return Status::Unknown;
  }

  if (Program == "cd" || Program == "pushd" || Program == "popd") {
    changeDirectory(Arguments);
  } else if (Program == "unset") {
    for (const std::string &Variable : Rest)
      if (Variable != "@")
        Now.Vars.set(Variable, std::nullopt);
  } else if (Program == "set") {
    if (!Rest.empty() && Rest[0] == "--")
      Now.Vars.set("@", Rest.drop_front().vec());
    else if (!Rest.empty() && Rest[0].find_first_of("-+") != 0)
      Now.Vars.set("@", Rest.vec());
  } else if (Program == "shift") {
    Strings All = *Now.Vars.lookup("@");
    size_t Count = 1;
    if ((!Rest.empty() && !llvm::to_integer(Rest[0], Count) && !All.empty()) ||
        llvm::any_of(ArrayRef(All).take_front(Count), hasUnknown))
      Now.Vars.set("@", Strings{unknownValue("@")});
    else
      Now.Vars.set("@", ArrayRef(All).slice(std::min(Count, All.size())).vec());
  } else {
    return std::nullopt;
  }
  return Status::Success;
}

void Interpreter::declare(ArrayRef<StringRef> Words, Expander &With) {
  StringRef Keyword = Words.consume_front();
  bool Exports = Keyword == "export";
  for (StringRef Written : Words) {
    // `export "A=1"` and `export $SETTINGS` are assignments once expanded.
    Strings Each = {Written.str()};
    if (!isAssignment(Written))
      Each = With.fields(Written);
    for (StringRef Word : Each) {
      StringRef Variable = Word.take_while(isNameCharacter);
      if (hasUnknown(Word.split('=').first))
        Now.Vars.doubtUnset(formatv("which line {0} may set", line()));
      Exports |= Word.starts_with("-") && Word.contains('x');
      if (Variable.empty())
        continue;
      if (Keyword == "local")
        Hidden.emplace_back(Variable, Now.Vars.lookup(Variable));
      if (isAssignment(Written))
        With.assign(Written);
      else if (isAssignment(Word))
        Now.Vars.set(Variable, Strings{Word.split('=').second.str()});
      else if (Keyword == "local")
        Now.Vars.set(Variable, std::nullopt);
      if (Exports)
        Now.Vars.exportFromNowOn(Variable);
    }
  }
}

void Interpreter::changeDirectory(ArrayRef<std::string> Arguments) {
  std::string To = Arguments.back();
  if (Arguments.front() == "popd") {
    if (Now.PushedDirectories.empty())
      return;
    To = std::move(Now.PushedDirectories.back());
    Now.PushedDirectories.pop_back();
  } else if (To == "-") {
    To = Now.PreviousDirectory;
  } else if (Arguments.size() == 1) {
    To = lookupIn(Now.Vars.exported().get(), "HOME").value_or("/");
  }
  if (Arguments.front() == "pushd")
    Now.PushedDirectories.push_back(Now.Directory);
  Now.changeDirectory(To);
  EndsInChangeOfDirectory = true;
}

Status Interpreter::call(const Node &Function, Strings Arguments) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!charge(Depth > limits::Nesting ? limits::CommandBytes + 1
                                      : Function.Text.size()))
    return Status::Unknown;
  size_t FirstHidden = Hidden.size(), FirstPending = Pending.size();
  Hidden.emplace_back("@", Now.Vars.lookup("@"));
  Now.Vars.set("@", std::move(Arguments));
  Status Result = run(Function);
  if (Pending.size() != FirstPending)
    Result = Status::Unknown;
  land(Jump::Return, FirstPending);
  for (; Hidden.size() != FirstHidden; Hidden.pop_back())
    Now.Vars.set(Hidden.back().first, std::move(Hidden.back().second));
  return Result;
}

Status Interpreter::runText(std::string Text) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!charge(Depth > limits::Nesting ? limits::CommandBytes + 1 : Text.size()))
    return Status::Unknown;
  auto &[Kept, Lines] = NestedTexts.emplace_back();
  Kept = std::move(Text);
  Lines = parse(Kept);
  return runSequence(Lines);
}

Status Interpreter::runShellOn(const std::optional<std::string> &Input) {
  std::string Missing = formatv("what line {0} gives to a shell", line());
  return inSubshell([&] {
    return runText(Input ? *Input
                         : "sh " +
                               Unknown{Unknown::Kind::Other, Missing}.marker());
  });
}

Status Interpreter::source(const std::string &File) {
  std::optional<std::string> Text =
      readPlainFile(resolvePath(Now.Directory, File));
  if (!Text) {
    Now.Vars.doubtUnset(formatv("which '{0}' may set", withoutUnknowns(File)));
    return Status::LikelySuccess;
  }
  llvm::erase(*Text, '\r');
  size_t FirstPending = Pending.size();
  // The first line makes it a script, whose quotes may span lines.
  Status Result = runText("#!\n" + *Text);
  land(Jump::Return, FirstPending);
  return Result;
}

void Interpreter::havocVariablesIn(StringRef Text) {
  while (!(Text = Text.drop_until(isNameCharacter)).empty()) {
    StringRef Variable = Text.take_while(isNameCharacter);
    if (!llvm::isDigit(Variable.front()))
      Now.Vars.set(Variable, Strings{unknownValue(Variable)});
    Text = Text.drop_front(Variable.size());
  }
}

std::string Interpreter::outputOf(StringRef Text) {
  std::optional<std::string> Printed = "";
  {
    llvm::SaveAndRestore Capture(Output, &Printed);
    llvm::SaveAndRestore Place(At);
    inSubshell([&] { return runText(Text.str()); });
  }
  if (!Printed || Text.starts_with("<"))
    return Unknown{Unknown::Kind::Output, Text.str()}.marker();
  return StringRef(*Printed).rtrim("\r\n").str();
}

void Interpreter::print(const std::optional<std::string> &Text) {
  if (!Output || !*Output)
    return;
  if (Text && charge(Text->size()))
    **Output += *Text;
  else
    Output->reset();
}

} // namespace culint::shell
