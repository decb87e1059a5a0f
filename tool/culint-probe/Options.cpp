#include "Options.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Version.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

namespace culint::probe {
namespace {

namespace cl = llvm::cl;

constexpr StringLiteral Summary =
    "shows on this machine's GPU that each fault culint reports is one";

constexpr StringLiteral Description = R"(
  For each pattern there is a small program with the fault and one with the
  fix. culint-probe builds both with your nvcc, runs them and says what it saw.
  With --reproducers it does the same for your own code, as 'culint reproduce'
  has written it.
  Arguments after -- are added to every nvcc command.

  Exit status, by the worst verdict: 0 confirmed, 1 not reproduced here,
  2 could not probe, 3 failed in another way, 4 the fix failed, 5 skipped,
  6 fault confirmed but fix not run.
)";

/// The options exist only while the command line is read.
struct Parser {
  cl::OptionCategory Category{"Options"};

  template <class T>
  cl::opt<T> option(StringRef Name, StringRef Value, StringRef Help) {
    return cl::opt<T>(Name, cl::value_desc(Value), cl::desc(Help),
                      cl::cat(Category));
  }

  cl::list<std::string> Names{
      cl::Positional, cl::desc("[RULE | RULE/PATTERN]... [-- NVCC_FLAGS]"),
      cl::cat(Category)};
  cl::opt<std::string> Findings = option<std::string>(
      "findings", "FILE", "Run the pairs of the findings in this SARIF log");
  cl::opt<std::string> Probes = option<std::string>(
      "probes", "DIR", "The runtime_probes folder, if not beside this program");
  cl::opt<std::string> Reproducers = option<std::string>(
      "reproducers", "DIR",
      "Build and run what 'culint reproduce' has written here");
  cl::opt<std::string> Project = option<std::string>(
      "project", "DIR", "Make their fixed sides from this folder's sources");

  cl::opt<std::string> Nvcc =
      option<std::string>("nvcc", "PROGRAM", "The nvcc to build with");
  cl::opt<std::string> Cxx = option<std::string>(
      "cxx", "PROGRAM", "The host compiler, for nvcc too (default: g++)");
  cl::opt<std::string> Arch = option<std::string>(
      "arch", "ARCH", "As nvcc's -arch (default: the GPU's)");
  cl::opt<unsigned> Jobs{"j", cl::Prefix, cl::value_desc("N"),
                         cl::cat(Category),
                         cl::desc("Build N programs at a time (default: one "
                                  "per core)")};
  cl::opt<unsigned> Timeout = option<unsigned>(
      "timeout", "SECONDS",
      "Stop a program after this long (default: 20; for reproducers, 60)");

  cl::opt<std::string> Keep = option<std::string>(
      "keep", "DIR", "Leave the sources and programs in this new folder");
  cl::opt<bool> BuildOnly =
      option<bool>("build-only", "", "Build, but run nothing");
  cl::opt<std::string> Prebuilt = option<std::string>(
      "prebuilt", "DIR", "Run the programs that --keep has left here");
  cl::opt<std::string> SourcesFolder = option<std::string>(
      "sources", "DIR", "Only write both sides' sources to this new folder");

  cl::opt<Format> ReportFormat{
      "format", cl::value_desc("FORMAT"), cl::desc("How to report"),
      cl::cat(Category),
      cl::values(clEnumValN(Format::Text, "text", "A table (default)"),
                 clEnumValN(Format::Json, "json", "The same as JSON"),
                 clEnumValN(Format::Sarif, "sarif",
                            "The log of --findings, with the verdicts"))};
  cl::opt<bool> Record =
      option<bool>("record", "", "Add the results to runtime_probes/results");
  cl::opt<bool> Recorded =
      option<bool>("recorded", "", "Only show the recorded results");
  cl::opt<bool> Explain = option<bool>(
      "explain", "", "Only show each fault, its fix and its recorded results");

  Error parse(ArrayRef<const char *> Arguments) {
    cl::HideUnrelatedOptions(Category);
    cl::SetVersionPrinter(
        [](raw_ostream &OS) { OS << "culint-probe " << version() << '\n'; });
    std::string Overview = (Summary + "\n" + Description).str();
    std::string Problems;
    llvm::raw_string_ostream OS(Problems);
    if (cl::ParseCommandLineOptions(static_cast<int>(Arguments.size()),
                                    Arguments.data(), Overview, &OS))
      return Error::success();
    // The library writes some of its complaints straight to standard error.
    llvm::errs() << Problems;
    return makeError("see 'culint-probe --help'; nvcc's options go after '--'");
  }

  /// Refuses what would be ignored.
  Error validate(bool HasFlags) const {
    for (const auto *Text : {&Findings, &Probes, &Nvcc, &Cxx, &Arch, &Keep,
                             &Prebuilt, &SourcesFolder, &Reproducers, &Project})
      if (isGiven(Text) && Text->empty())
        return makeError(spelling(Text) + " needs a value");
    for (const auto *Count : {&Jobs, &Timeout})
      if (isGiven(Count) && *Count == 0)
        return makeError(spelling(Count) + " takes a whole number from 1 up");
    // An unset shell variable must not select every pair.
    if (llvm::is_contained(Names, ""))
      return makeError("an argument is empty");
    if (isGiven(&Findings) && !Names.empty())
      return makeError("name rules or --findings, not both");
    if (ReportFormat == Format::Sarif && !isGiven(&Findings) &&
        !isGiven(&Reproducers))
      return makeError("'--format sarif' needs --findings");

    if (isGiven(&Project) && !isGiven(&Reproducers))
      return makeError("'--project' needs --reproducers");

    using Options = std::initializer_list<const cl::Option *>;
    for (const cl::Option *Other :
         Options{&Probes, &Record, &Recorded, &Explain})
      if (isGiven(&Reproducers) && isGiven(Other))
        return makeError(spelling(Other) + " does not go with '--reproducers'");
    for (const cl::Option *Mode :
         Options{&Recorded, &Explain, &SourcesFolder, &Prebuilt}) {
      if (!isGiven(Mode))
        continue;
      SmallVector<const cl::Option *> Unused = {
          &Recorded, &Explain, &SourcesFolder, &Nvcc,
          &Cxx,      &Arch,    &Keep,          &BuildOnly};
      if (Mode != &Prebuilt)
        Unused.append({&Prebuilt, &Timeout, &ReportFormat, &Record});
      for (const cl::Option *Other : Unused)
        if (Other != Mode && isGiven(Other))
          return makeError(spelling(Other) + " does not go with " +
                           spelling(Mode));
      if (HasFlags)
        return makeError("nvcc's options do not go with " + spelling(Mode));
    }
    if (BuildOnly && Record)
      return makeError("'--record' does not go with '--build-only'");
    return Error::success();
  }

  Action action() const {
    if (Explain)
      return Action::Explain;
    if (Recorded)
      return Action::ShowRecorded;
    return SourcesFolder.empty() ? Action::Run : Action::WriteSources;
  }

  static bool isGiven(const cl::Option *O) {
    return O->getNumOccurrences() != 0;
  }

  static std::string spelling(const cl::Option *O) {
    return "'" + withDashes(O) + "'";
  }

  static std::string withDashes(const cl::Option *O) {
    return ((O->ArgStr.size() == 1 ? "-" : "--") + O->ArgStr).str();
  }

  help::OptionGroup describeOptions() const {
    help::OptionGroup All;
    for (const cl::Option *O :
         llvm::make_second_range(cl::getRegisteredOptions()))
      if (llvm::is_contained(O->Categories, &Category))
        All.Options.push_back(
            {withDashes(O), O->ValueStr.str(), O->HelpStr.str()});
    std::ranges::sort(All.Options, {}, &help::Option::Name);
    return All;
  }
};

/// Each rule that has pairs, followed by them.
std::vector<help::Entry> probeNames() {
  std::vector<help::Entry> Names;
  if (auto Probes = llvm::expectedToOptional(findProbes("")))
    if (auto Pairs = llvm::expectedToOptional(loadPairs(*Probes, {})))
      for (const Pair &P : *Pairs) {
        if (Names.empty() || !isUnder(Names.back().Name, P.rule()))
          Names.push_back({P.rule().str()});
        Names.push_back({P.Name});
      }
  return Names;
}

} // namespace

help::Interface describeInterface() {
  Parser P;
  help::Interface I{"culint-probe", Summary.str(), Description.str()};
  I.Commands.push_back({"", "RULE[/PATTERN]...", "", {P.describeOptions()}});
  I.Choices["RULE[/PATTERN]"] = probeNames();
  auto &Formats = P.ReportFormat.getParser();
  for (unsigned Index : llvm::seq(Formats.getNumOptions()))
    I.Choices["FORMAT"].push_back(
        {Formats.getOption(Index).str(), Formats.getDescription(Index).str()});
  I.Sections = {{"Formats", "", I.Choices["FORMAT"]},
                {"See also", "culint(1), and probes.md in share/doc/culint."}};
  return I;
}

Expected<Request> parseArguments(ArrayRef<const char *> Arguments) {
  ArrayRef<const char *> Own =
      Arguments.take_until([](StringRef Argument) { return Argument == "--"; });
  ArrayRef<const char *> Flags =
      Arguments.drop_front(std::min(Own.size() + 1, Arguments.size()));
  Parser P;
  if (Error E = P.parse(Own))
    return E;
  if (Error E = P.validate(!Flags.empty()))
    return E;

  Request R;
  R.Does = P.action();
  R.Names = P.Names;
  R.Findings = P.Findings;
  R.Probes = P.Probes;
  R.Reproducers = P.Reproducers;
  R.Project = P.Project;
  R.Prebuilt = P.Prebuilt;
  R.SourcesFolder = P.SourcesFolder;
  R.ReportFormat = P.ReportFormat;
  R.Records = P.Record;
  R.Options.Tools = {P.Nvcc, P.Cxx, P.Arch, {Flags.begin(), Flags.end()}};
  R.Options.Jobs = llvm::hardware_concurrency(P.Jobs).compute_thread_count();
  if (P.Timeout != 0)
    R.Options.TimeLimit = std::chrono::seconds(P.Timeout);
  else if (!R.Reproducers.empty())
    R.Options.TimeLimit = std::chrono::minutes(1);
  R.Options.Keep = P.Keep;
  R.Options.BuildOnly = P.BuildOnly;
  return R;
}

} // namespace culint::probe
