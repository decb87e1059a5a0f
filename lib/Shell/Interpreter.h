// Walks a script's syntax, and collects the commands that it would run.

#ifndef CULINT_SHELL_INTERPRETER_H
#define CULINT_SHELL_INTERPRETER_H

#include "Shell/Queries.h"
#include "Shell/Syntax.h"

#include <deque>

namespace culint::shell {

class Expander;

/// A test that cannot be decided is taken both ways, and what the two ways
/// leave different is unknown afterwards.
class Interpreter {
public:
  /// The nodes that it is given must be of \p Script.
  Interpreter(StringRef Script, State Start);

  /// Runs one node of the top level. Returns the status with which the script
  /// exits there, if it surely does.
  std::optional<Status> runLine(const Node &Line);
  /// Runs the functions that only unknown commands may have called.
  void finish();

  State Now;
  std::vector<Command> Commands;
  /// The last command of the line so far has changed the directory.
  bool EndsInChangeOfDirectory = false;
  bool IsTooLong = false;

private:
  /// How the statements that follow are being skipped.
  enum class Jump : uint8_t { None, Continue, Break, Return, Exit };

  // Interpreter.cpp
  Status run(const Node &N);
  Status runSequence(ArrayRef<Node> All);
  Status runJoined(const Node &N, Status Before);
  Status runIf(ArrayRef<Node> Rest);
  Status runCase(const std::string &Subject, ArrayRef<Node> Arms);
  Status runPipeline(const Node &N);
  Status inSubshell(function_ref<Status()> Body);
  Status runEither(function_ref<Status()> First, function_ref<Status()> Second);
  void runFor(const Node &N);
  void runWhile(const Node &N);
  void runUnknownTimes(const Node &Body);
  bool runIteration(const Node &Body);
  void land(Jump Kind, size_t FirstPending);
  bool charge(size_t Bytes);
  unsigned line() const;

  // Builtins.cpp
  Status runSimple(const Node &N);
  void runTraced(const Node &N);
  Status dispatch(const Node &N, Strings Arguments, std::string Unset);
  std::optional<Status> runBuiltin(ArrayRef<std::string> Arguments);
  void declare(ArrayRef<StringRef> Words, Expander &With);
  void changeDirectory(ArrayRef<std::string> Arguments);
  Status call(const Node &Function, Strings Arguments);
  Status runText(std::string Text);
  Status runShellOn(const std::optional<std::string> &Input);
  Status source(const std::string &File);
  void havocVariablesIn(StringRef Text);
  std::string outputOf(StringRef Text);
  void print(const std::optional<std::string> &Text);

  StringRef Script;
  std::vector<size_t> LineEnds;
  /// The latest node of Script that has been started.
  StringRef At;
  std::string BuildTree;

  Jump Skipping = Jump::None;
  Status ExitStatus = Status::Success;
  /// The paths that have jumped under an undecided test, until they land.
  std::vector<std::pair<Jump, State>> Pending;
  /// How many undecided tests, and how many calls and nested texts, are open.
  unsigned Undecided = 0, Depth = 0;
  size_t RepeatedBytes = 0;

  struct Definition {
    const Node *Body = nullptr;
    bool IsCalled = false, MayBeCalled = false;
  };
  std::map<std::string, Definition, std::less<>> Functions;
  /// What `local` has hidden in the calls that are open.
  std::vector<std::pair<std::string, std::optional<Strings>>> Hidden;
  /// Of `eval` and `source`; functions point into them.
  std::deque<std::pair<std::string, std::vector<Node>>> NestedTexts;
  /// What a command substitution has printed so far; null outside one.
  std::optional<std::string> *Output = nullptr;
};

} // namespace culint::shell

#endif
