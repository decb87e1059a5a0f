#include "Shell/Queries.h"

#include "Shell/Unknown.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <fnmatch.h>

namespace culint::shell {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The expression of `test`, `[` or `[[`.
class Test {
public:
  Test(const State &Now, StringRef BuildTree, bool MatchesPatterns)
      : Now(Now), BuildTree(BuildTree), MatchesPatterns(MatchesPatterns) {}

  Status evaluate(ArrayRef<std::string> Words) const {
    constexpr size_t MaxWords = 64;
    if (Words.size() > MaxWords || llvm::is_contained(Words, "("))
      return Status::Unknown;
    // The operator that binds least comes first.
    for (bool IsOr : {true, false})
      for (size_t At = 1; At + 1 < Words.size(); ++At)
        if (Words[At] == (IsOr ? "||" : "&&") ||
            (Words.size() > 3 && Words[At] == (IsOr ? "-o" : "-a") &&
             Words[At - 1] != "=" && Words[At - 1] != "!="))
          return either(evaluate(Words.take_front(At)),
                        evaluate(Words.drop_front(At + 1)), statusOf(IsOr));
    if (Words.size() > 1 && Words.front() == "!")
      return negated(evaluate(Words.drop_front()));
    if (llvm::any_of(Words, hasUnknown))
      return Status::Unknown;
    if (Words.size() <= 1)
      return statusOf(!Words.empty() && !Words.front().empty());
    if (Words.size() == 2)
      return unary(Words[0], Words[1]);
    return Words.size() == 3 ? binary(Words[0], Words[1], Words[2])
                             : Status::Unknown;
  }

private:
  static Status either(Status Left, Status Right, Status Deciding) {
    if (Left == Deciding || Right == Deciding)
      return Deciding;
    return Left == Right ? Left : Status::Unknown;
  }

  Status unary(StringRef Operator, StringRef Operand) const {
    if (Operator == "-z" || Operator == "-n")
      return statusOf(Operand.empty() == (Operator == "-z"));
    if (!llvm::is_contained<StringRef>({"-e", "-f", "-d", "-r", "-x"},
                                       Operator) ||
        hasUnknown(Now.Directory))
      return Status::Unknown;
    if (Operand.empty())
      return Status::Failure;
    std::string Path = resolvePath(Now.Directory, Operand);
    bool Holds = Operator == "-d"   ? fs::is_directory(Path)
                 : Operator == "-f" ? fs::is_regular_file(Path)
                 : Operator == "-x" ? fs::can_execute(Path)
                                    : fs::exists(Path);
    // `[ -f app ] || nvcc ...` must give its command, built or not.
    bool IsWritten = llvm::is_contained<StringRef>(
        {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".sh"},
        path::extension(Path));
    bool MayChange = !BuildTree.empty() && !(Holds && IsWritten) &&
                     (!Operand.starts_with("/") || isUnder(Path, BuildTree));
    return MayChange ? Status::Unknown : statusOf(Holds);
  }

  Status binary(const std::string &Left, StringRef Operator,
                const std::string &Right) const {
    if (Operator == "=" || Operator == "==" || Operator == "!=") {
      bool Matches =
          Left == Right ||
          (MatchesPatterns && !fnmatch(Right.c_str(), Left.c_str(), 0));
      return statusOf(Matches == (Operator != "!="));
    }
    int64_t A = 0, B = 0;
    if (!llvm::to_integer(Left, A, 10) || !llvm::to_integer(Right, B, 10))
      return Status::Unknown;
    return llvm::StringSwitch<Status>(Operator)
        .Case("-eq", statusOf(A == B))
        .Case("-ne", statusOf(A != B))
        .Case("-lt", statusOf(A < B))
        .Case("-le", statusOf(A <= B))
        .Case("-gt", statusOf(A > B))
        .Case("-ge", statusOf(A >= B))
        .Default(Status::Unknown);
  }

  const State &Now;
  StringRef BuildTree;
  bool MatchesPatterns;
};

/// The machine that builds may have a program that this one lacks.
Answer locate(StringRef Program, const State &Now) {
  std::string List = Now.Vars.lookup("PATH").value_or(Strings{""}).front();
  SmallVector<StringRef> Folders;
  StringRef(List).split(Folders, ':');
  llvm::ErrorOr<std::string> Found =
      llvm::sys::findProgramByName(Program, Folders);
  return {Found && !Program.contains('/') ? Status::Success : Status::Unknown,
          (Found ? *Found : Program.str()) + "\n"};
}

/// Of the programs that print one line for one path.
std::optional<std::string> transformPath(StringRef Program, StringRef Path,
                                         StringRef Suffix, const State &Now) {
  if (Path.size() > 1)
    Path = Path.rtrim('/');
  if (Program == "dirname")
    return path::has_parent_path(Path) ? path::parent_path(Path).str() : ".";
  if (Program == "realpath")
    return resolvePath(Now.Directory, Path);
  if (Program != "basename")
    return std::nullopt;
  Path = path::filename(Path);
  Path.consume_back(Suffix);
  return Path.str();
}

} // namespace

Status negated(Status S) {
  return S == Status::Success || S == Status::Failure
             ? statusOf(S == Status::Failure)
             : Status::Unknown;
}

std::optional<Answer> answerQuery(ArrayRef<std::string> Arguments,
                                  const State &Now, StringRef BuildTree) {
  StringRef Program = Arguments.consume_front();
  auto ConsumeOption = [&](StringRef Option) {
    bool IsThere = !Arguments.empty() && Arguments.front() == Option;
    Arguments = Arguments.drop_front(IsThere);
    return IsThere;
  };
  if (Program == ":" || Program == "true" || Program == "false")
    return Answer{statusOf(Program != "false"), ""};
  if (Program == "test" || Program == "[" || Program == "[[")
    return Answer{Test(Now, BuildTree, Program == "[[")
                      .evaluate(Arguments.drop_back(Program != "test" &&
                                                    !Arguments.empty())),
                  ""};
  if (Program == "echo") {
    StringRef End = ConsumeOption("-n") ? "" : "\n";
    ConsumeOption("-e");
    return Answer{Status::Success, llvm::join(Arguments, " ") + End.str()};
  }
  if (Program == "printf")
    return Answer();
  if (Program == "pwd")
    return Answer{Status::Success, Now.Directory};
  if (Program == "uname" && (Arguments.empty() || ConsumeOption("-s")))
    return Answer{Status::Success, "Linux"};
  if (Program == "readlink" && ConsumeOption("-f"))
    Program = "realpath";
  if ((Program == "command" && ConsumeOption("-v")) ||
      (Program == "type" && ConsumeOption("-P")))
    Program = "which";
  ConsumeOption("--");
  if (Arguments.empty() || Arguments.size() > 2 || Arguments[0].empty() ||
      Arguments[0].starts_with("-") || llvm::any_of(Arguments, hasUnknown))
    return std::nullopt;
  if (Program == "which")
    return locate(Arguments[0], Now);
  if (std::optional<std::string> Line =
          transformPath(Program, Arguments[0],
                        Arguments.size() == 2 ? Arguments[1] : "", Now))
    return Answer{Status::Success, *Line + "\n"};
  return std::nullopt;
}

} // namespace culint::shell
