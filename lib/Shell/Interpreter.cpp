// Sequences, tests and loops.

#include "Shell/Interpreter.h"

#include "Shell/Expander.h"
#include "Shell/Patterns.h"
#include "Shell/Unknown.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

#include <fnmatch.h>

namespace culint::shell {

using Kind = Node::Kind;

Interpreter::Interpreter(StringRef Script, State Start)
    : Now(std::move(Start)), Script(Script), At(Script.take_front(0)),
      BuildTree(Now.Directory) {
  for (size_t End = 0; (End = Script.find('\n', End)) != StringRef::npos; ++End)
    LineEnds.push_back(End);
}

unsigned Interpreter::line() const {
  return llvm::lower_bound(LineEnds, size_t(At.data() - Script.data())) -
         LineEnds.begin() + 1;
}

/// Returns whether the script is still within the limit.
bool Interpreter::charge(size_t Bytes) {
  RepeatedBytes += Bytes;
  if (!IsTooLong && RepeatedBytes > limits::CommandBytes) {
    Commands.push_back(
        {.Arguments = {At.take_front(60).split('\n').first.str()},
         .IsTooLong = true});
    IsTooLong = true;
  }
  return !IsTooLong;
}

std::optional<Status> Interpreter::runLine(const Node &Line) {
  run(Line);
  Pending.clear();
  bool Exits = std::exchange(Skipping, Jump::None) == Jump::Exit;
  return Exits ? std::optional(ExitStatus) : std::nullopt;
}

void Interpreter::finish() {
  llvm::SaveAndRestore Unsure(Undecided, 1U);
  for (auto &[Function, Each] : Functions)
    if (Each.MayBeCalled && !Each.IsCalled) {
      call(*Each.Body, {unknownValue("@")});
      Skipping = Jump::None;
    }
}

Status Interpreter::run(const Node &N) {
  if (IsTooLong)
    return Status::Unknown;
  if (N.Text.begin() >= Script.begin() && N.Text.end() <= Script.end())
    At = N.Text;
  auto OutputOf = std::bind_front(&Interpreter::outputOf, this);
  switch (N.K) {
  case Kind::Simple:
    return runSimple(N);
  case Kind::Sequence:
  case Kind::Arm:
  case Kind::And:
  case Kind::Or:
  case Kind::Unparsed:
    return runSequence(N.Children);
  case Kind::Subshell:
    return inSubshell([&] { return runSequence(N.Children); });
  case Kind::Pipeline:
    return runPipeline(N);
  case Kind::Not:
    return negated(run(N.Children.front()));
  case Kind::If:
    return runIf(N.Children);
  case Kind::Case:
    return runCase(Expander(Now, OutputOf).text(N.Words.front()), N.Children);
  case Kind::Function:
    Functions[N.Words.front().str()] = {&N.Children.front()};
    return Status::Success;
  case Kind::Traced:
    runTraced(N);
    return Status::Success;
  case Kind::Message:
    return Status::Success;
  case Kind::While:
  case Kind::Until:
  case Kind::For:
  case Kind::Arithmetic:
    break;
  }
  size_t FirstPending = Pending.size();
  if (N.K == Kind::For) {
    runFor(N);
  } else if (N.K != Kind::Arithmetic) {
    runWhile(N);
  } else {
    havocVariablesIn(N.Words.front());
    if (!N.Children.empty())
      runUnknownTimes(N.Children.front());
  }
  if (!N.Children.empty())
    land(Jump::Break, FirstPending);
  return N.Children.empty() ? Status::Unknown : Status::LikelySuccess;
}

Status Interpreter::runSequence(ArrayRef<Node> All) {
  Status Last = Status::Success;
  for (const Node &N : All)
    if (Skipping == Jump::None)
      Last = N.K == Kind::And || N.K == Kind::Or ? runJoined(N, Last) : run(N);
  return Last;
}

/// Whether all that \p N does is to the shell itself, as in `A=1` or `exit`.
static bool startsNoProgram(const Node &N) {
  static constexpr StringLiteral Own[] = {"export", "unset",    "exit",
                                          "return", "continue", "break"};
  if (N.K != Kind::Simple)
    return llvm::any_of(N.Children, startsNoProgram);
  return N.Words.empty() || N.Words.front().contains('=') ||
         llvm::is_contained(Own, N.Words.front());
}

Status Interpreter::runJoined(const Node &N, Status Before) {
  Status Wanted = statusOf(N.K == Kind::And);
  if (Before == Wanted)
    return run(N);
  if (Before == negated(Wanted))
    return Before;
  // `make x && cd y` goes on, but `grep -q x y && A=1` asks.
  if (Before == Status::LikelySuccess && N.K == Kind::And &&
      !startsNoProgram(N)) {
    Status After = run(N);
    return After == Status::Success ? Before : After;
  }
  Status Either =
      runEither([&] { return run(N); }, [&] { return negated(Wanted); });
  return Before == Status::LikelySuccess && N.K == Kind::Or &&
                 Either != Status::Success
             ? Before
             : Either;
}

Status Interpreter::runIf(ArrayRef<Node> Rest) {
  if (Rest.size() < 2)
    return Rest.empty() ? Status::Success : run(Rest.front());
  Status Test = run(Rest[0]);
  auto Then = [&] { return run(Rest[1]); };
  auto Else = [&] { return runIf(Rest.drop_front(2)); };
  if (Skipping != Jump::None)
    return Test;
  if (Test == Status::Success || Test == Status::Failure)
    return Test == Status::Success ? Then() : Else();
  return runEither(Then, Else);
}

Status Interpreter::runCase(const std::string &Subject, ArrayRef<Node> Arms) {
  auto OutputOf = std::bind_front(&Interpreter::outputOf, this);
  while (!Arms.empty()) {
    const Node &Arm = Arms.consume_front();
    bool MayMatch = false;
    for (StringRef Word : Arm.Words) {
      std::string Pattern = Expander(Now, OutputOf).text(Word);
      if (Pattern != "*" && (hasUnknown(Subject) || hasUnknown(Pattern)))
        MayMatch = true;
      else if (fnmatch(Pattern.c_str(), Subject.c_str(), 0) == 0)
        return run(Arm);
    }
    if (MayMatch)
      return runEither([&] { return run(Arm); },
                       [&] { return runCase(Subject, Arms); });
  }
  return Status::Success;
}

Status Interpreter::runEither(function_ref<Status()> First,
                              function_ref<Status()> Second) {
  constexpr unsigned MaxOpenTests = 16 * limits::Nesting;
  if (Undecided > MaxOpenTests && !charge(limits::CommandBytes + 1))
    return Status::Unknown;
  unsigned Line = line();
  llvm::SaveAndRestore Unsure(Undecided, Undecided + 1);
  std::optional<std::string> Printed = Output ? *Output : std::nullopt;
  State Before = Now;
  Status FirstStatus = First();
  State AfterFirst = std::exchange(Now, std::move(Before));
  Jump FirstJump = std::exchange(Skipping, Jump::None);
  Status SecondStatus = Second();
  if (Output && *Output != Printed)
    Output->reset();

  if (FirstJump == Skipping) {
    Now.join(AfterFirst, Line);
    return FirstStatus == SecondStatus ? FirstStatus : Status::Unknown;
  }
  // The path that jumps further waits for the other.
  if (FirstJump < Skipping) {
    std::swap(AfterFirst, Now);
    std::swap(FirstJump, Skipping);
    SecondStatus = FirstStatus;
  }
  if (FirstJump != Jump::Exit)
    Pending.emplace_back(FirstJump, std::move(AfterFirst));
  return SecondStatus;
}

/// Ends the jumps of \p Kind, with those that have waited since \p
/// FirstPending.
void Interpreter::land(Jump Kind, size_t FirstPending) {
  if (Skipping == Kind)
    Skipping = Jump::None;
  for (size_t Index = Pending.size(); Index-- > FirstPending;) {
    if (Pending[Index].first != Kind)
      continue;
    State Waiting = std::move(Pending[Index].second);
    Pending.erase(Pending.begin() + Index);
    if (Skipping == Jump::None)
      Now.join(Waiting, line());
    else
      Pending.emplace_back(std::exchange(Skipping, Jump::None),
                           std::exchange(Now, std::move(Waiting)));
  }
}

Status Interpreter::inSubshell(function_ref<Status()> Body) {
  State Outer = Now;
  size_t FirstPending = Pending.size();
  Status Last = Body();
  Now = std::move(Outer);
  Pending.erase(Pending.begin() + FirstPending, Pending.end());
  EndsInChangeOfDirectory = false;
  return std::exchange(Skipping, Jump::None) == Jump::Exit ? ExitStatus : Last;
}

Status Interpreter::runPipeline(const Node &N) {
  std::optional<std::string> Piped;
  for (const Node &Stage : N.Children) {
    std::optional<std::string> Printed = "";
    llvm::SaveAndRestore Capture(Output, &Printed);
    if (Stage.K == Kind::Simple && Stage.Words.size() == 1 &&
        isShell(Stage.Words.front()))
      runShellOn(Piped);
    else
      inSubshell([&] { return run(Stage); });
    Piped = std::move(Printed);
  }
  print(Piped);
  return Status::LikelySuccess;
}

/// Returns whether the loop goes on.
bool Interpreter::runIteration(const Node &Body) {
  size_t FirstPending = Pending.size();
  constexpr size_t MinCost = 64;
  if (!charge(Body.Text.size() + MinCost))
    return false;
  run(Body);
  land(Jump::Continue, FirstPending);
  return Skipping == Jump::None;
}

/// The second iteration stands for all later ones.
void Interpreter::runUnknownTimes(const Node &Body) {
  auto Skip = [] { return Status::Success; };
  auto Iterate = [&] { return statusOf(runIteration(Body)); };
  State Before = Now;
  runEither(Iterate, Skip);
  if (Before.join(Now, line()))
    runEither(Iterate, Skip);
}

void Interpreter::runFor(const Node &N) {
  auto OutputOf = std::bind_front(&Interpreter::outputOf, this);
  Expander With(Now, OutputOf);
  Strings Values;
  for (StringRef Word : With.fields(ArrayRef(N.Words).drop_front())) {
    std::vector<std::string> Matches;
    if (isPattern(Word) && !hasUnknown(Word))
      Matches = filesMatching(resolvePattern(Now.Directory, Word));
    if (Matches.empty())
      Values.push_back(Word.str());
    for (StringRef Path : Matches)
      Values.emplace_back(
          Word.starts_with("/") ? Path : relativePath(Path, Now.Directory));
  }
  if (With.isTooLong())
    charge(limits::CommandBytes + 1);
  for (const std::string &Value : Values) {
    Now.Vars.set(N.Words.front(), Strings{Value});
    if (hasUnknown(Value))
      runUnknownTimes(N.Children.front());
    else
      runIteration(N.Children.front());
    if (Skipping != Jump::None || IsTooLong)
      return;
  }
}

void Interpreter::runWhile(const Node &N) {
  // `while true` ends only by a test in its body.
  constexpr unsigned MaxIterations = 4096;
  Status Wanted = statusOf(N.K == Kind::While);
  size_t FirstPending = Pending.size();
  for (unsigned Count = 0;; ++Count) {
    Status Test = run(N.Children[0]);
    if (Test == negated(Wanted) || Skipping != Jump::None)
      return;
    if (Test != Wanted || Count == MaxIterations ||
        Pending.size() != FirstPending)
      return runUnknownTimes(N.Children[1]);
    if (!runIteration(N.Children[1]))
      return;
  }
}

} // namespace culint::shell
