#include "Build/StepLog.h"

#include "Build/Doubts.h"
#include "Build/ToolCommands.h"
#include "Shell/Unknown.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;
using Action = Invocation::Action;

constexpr StringLiteral AskForTrace =
    "give culint the commands as they run, which `sh -x SCRIPT` prints";
constexpr StringLiteral LinkIsLost = "; faults of that link are not found";

bool hasSource(const Invocation &I) {
  return llvm::any_of(I.Inputs, [](const Invocation::Input &In) {
    return In.Lang.has_value();
  });
}

/// Whether \p I is to compile or to make something, but names no file for it.
bool lacksFiles(const Invocation &I, ArrayRef<std::string> Words) {
  if (I.Does == Action::Ignore || I.Does == Action::DeviceLink ||
      I.Output == "/dev/null" ||
      (I.Does == Action::Link && I.Output.empty() &&
       !llvm::is_contained(Words, "{}")))
    return false;
  return llvm::none_of(I.Inputs, [](const Invocation::Input &In) {
    StringRef File = path::filename(In.Name);
    // `src/$name.cu` without the name is none.
    return In.Name == "/dev/null" ||
           (!In.IsLibraryName && (In.Lang || File.contains('.')) &&
            !File.starts_with(".") && !File.contains("{}"));
  });
}

/// Whether all that \p I takes, \p Doubt included, seems to be objects.
bool onlyLinks(const Invocation &I, StringRef Doubt) {
  SmallVector<StringRef> Mentioned;
  llvm::SplitString(Doubt, Mentioned, " \"'()");
  if (I.Does == Action::Compile || hasSource(I) ||
      llvm::any_of(Mentioned, [](StringRef Word) {
        return languageOfFile(Word).has_value();
      }))
    return false;
  return llvm::any_of(Mentioned, isBinary) ||
         llvm::any_of(I.Inputs, [](const Invocation::Input &In) {
           return isBinary(In.Name);
         });
}

std::string outputOf(const Invocation &I) {
  if (!I.Output.empty())
    return resolvePath(I.Directory, I.Output);
  if (I.Does == Action::Compile && !I.Inputs.empty())
    return resolvePath(I.Directory, path::stem(I.Inputs.front().Name) + ".o");
  return resolvePath(I.Directory, "a.out");
}

} // namespace

Error StepLog::addToolCommand(Tool T, const Command &C) {
  KnownArguments Known = separateUnknowns(C);
  if ((T == Tool::Nvcc || T == Tool::NvccWrapper) && C.Exported)
    for (StringRef Variable : NvccVariables)
      for (const shell::Unknown &Part :
           shell::unknownsIn(C.Exported->lookup(Variable)))
        Known.Doubt = Part.phrase();
  Expected<Invocation> I = readToolCommand(T, C, Known.Words);
  if (!I)
    return I.takeError();
  if (Known.Doubt.empty() && isCompiler(T) && lacksFiles(*I, Known.Words))
    Known.Doubt =
        C.Unset.empty() ? "its source" : "the value of '${" + C.Unset + "}'";

  if (Known.Doubt.empty() && isStep(*I)) {
    I->NotRun = std::move(Known.NotRun);
    std::string Output = outputOf(*I);
    Outputs.insert(Output);
    if (C.MayNotRun && !I->Appends)
      Alternatives.push_back({Steps.Invocations.size(), Output, C, place(C)});
    Steps.Invocations.push_back(std::move(*I));
  } else if (!Known.Doubt.empty() && I->Does != Action::Ignore) {
    if (isCompiler(T) && !onlyLinks(*I, Known.Doubt))
      refuseForDoubt(C, Known.Doubt);
    else
      Steps.Notes.push_back(explain(C, Known.Doubt) + LinkIsLost.str());
  }
  return Error::success();
}

void StepLog::addCopy(StringRef Directory, ArrayRef<std::string> Arguments,
                      bool IsLink) {
  SmallVector<StringRef> Files;
  bool Symbolic = false;
  for (StringRef Argument : Arguments)
    if (!Argument.starts_with("-"))
      Files.push_back(Argument);
    else
      Symbolic |= IsLink && Argument.contains('s');
  if (Files.size() < 2)
    return;
  StringRef To = Files.pop_back_val();
  std::string Destination = resolvePath(Directory, To);
  for (StringRef From : Files) {
    // The folder may not exist yet, so go by whether the name has a suffix.
    std::string New = Destination;
    if (llvm::sys::fs::is_directory(New) ||
        (path::has_extension(From) && !path::has_extension(Destination)))
      New = resolvePath(Destination, path::filename(From));
    addAlias(New,
             resolvePath(Symbolic ? path::parent_path(New) : Directory, From));
  }
}

void StepLog::addAlias(const std::string &New, const std::string &Old) {
  if (New != Old)
    Steps.Aliases[New] = Old;
}

std::string StepLog::place(const Command &C) const {
  std::string Program = shell::withoutUnknowns(C.Arguments[0]);
  std::string Text = Program.empty() || Program.starts_with("-")
                         ? "the command"
                         : "the command of '" + Program + "'";
  if (C.Line != 0 && !ScriptName.empty())
    Text += formatv(" in line {0} of {1}", C.Line,
                    ScriptName == "-" ? "standard input"
                                      : "'" + displayPath(ScriptName) + "'");
  return Text;
}

std::string StepLog::explain(const Command &C, StringRef Doubt) const {
  return formatv("cannot tell what {0} takes, since {1} is not known; {2}",
                 place(C), Doubt, AskForTrace);
}

void StepLog::refuse(const Command &C, const std::string &Why) {
  std::string Directory = shell::withoutUnknowns(C.Directory);
  std::vector<std::string> Sources;
  for (StringRef Word : sourcesAmong(C.Arguments))
    if (!shell::hasUnknown(Word))
      llvm::append_range(Sources,
                         filesMatching(resolvePattern(Directory, Word)));
  if (Sources.empty() && !C.Compiles.empty())
    Sources.push_back(C.Compiles);
  if (Sources.empty())
    Sources.push_back(ScriptName.empty() || ScriptName == "-"
                          ? Directory
                          : resolvePath(currentDirectory(), ScriptName));
  for (std::string &Source : Sources)
    Steps.Unread.push_back({std::move(Source), Why, C.IsInDefaultBuild});
}

StepLog::Mark StepLog::mark() const {
  return {Steps.Invocations.size(), Steps.Unread.size(), Steps.Notes.size(),
          Steps.UnknownCompilers.size(), Alternatives.size()};
}

void StepLog::rollBack(const Mark &To) {
  Steps.Invocations.resize(To.Invocations);
  Steps.Unread.resize(To.Unread);
  Steps.Notes.resize(To.Notes);
  Steps.UnknownCompilers.resize(To.UnknownCompilers);
  Alternatives.resize(To.Alternatives);
}

/// Where several commands may each have made a file, none is known to have.
BuildSteps StepLog::finish() && {
  StringMap<const Command *> First;
  llvm::StringSet<> Disputed;
  for (const Alternative &Each : Alternatives)
    if (First.try_emplace(Each.Output, &Each.Read).first->second->Arguments !=
        Each.Read.Arguments)
      Disputed.insert(Each.Output);
  for (const Alternative &Each : llvm::reverse(Alternatives)) {
    if (!Disputed.contains(Each.Output))
      continue;
    std::string Why = formatv(
        "cannot tell whether {0} makes '{1}', or another command does; {2}",
        Each.Place, displayPath(Each.Output), AskForTrace);
    if (hasSource(Steps.Invocations[Each.Step]))
      refuse(Each.Read, Why);
    else
      Steps.Notes.push_back(Why + LinkIsLost.str());
    Steps.Invocations.erase(Steps.Invocations.begin() + Each.Step);
  }
  return std::move(Steps);
}

} // namespace culint
