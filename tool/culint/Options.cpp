#include "Options.h"
#include "Reproduce.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace culint {
namespace {

// The generated table names these unqualified.
using namespace llvm::opt;

enum OptionId : uint8_t {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_STR_TABLE_CODE

constexpr OptTable::Info InfoTable[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

constexpr StringRef FormatNames[] = {"text",   "json",   "sarif",
                                     "github", "gitlab", "html"};
constexpr StringRef ColorNames[] = {"auto", "always", "never"};

struct CheckOptTable : GenericOptTable {
  CheckOptTable()
      : GenericOptTable(OptionStrTable, OptionPrefixesTable, InfoTable) {}
};

Error rejectUnknownOptions(const OptTable &Table, const InputArgList &Args) {
  const Arg *Unknown = Args.getLastArg(OPT_UNKNOWN);
  if (!Unknown)
    return Error::success();
  StringRef Given = Unknown->getSpelling();
  std::string Advice = "see 'culint --help'";
  if (std::string Nearest; Table.findNearest(Given, Nearest) <= 2)
    Advice = "did you mean '" + Nearest + "'?";
  else if (!Given.starts_with("--"))
    Advice = "nvcc's options go after '--'";
  return makeError("unknown option '" + Given + "'; " + Advice);
}

/// An empty argument is most likely an unset shell variable, and must not pass
/// for an option that was left out.
Error rejectEmptyValues(const InputArgList &Args,
                        ArrayRef<const char *> Arguments) {
  for (const Arg *A : Args)
    if (A->getNumValues() == 1 && StringRef(A->getValue()).empty())
      return makeError("'" + A->getSpelling() + "' needs a value");
  if (llvm::is_contained(Arguments, StringRef()))
    return makeError("an argument is empty");
  return Error::success();
}

Error readInput(const InputArgList &Args, BuildInput &Into) {
  if (const Arg *A = Args.getLastArg(OPT_python, OPT_save_commands))
    return makeError("'" + A->getSpelling() + "' is for 'culint setup-py'");
  Into.BuildPath = Args.getLastArgValue(OPT_build_path);
  Into.CommandsFile = Args.getLastArgValue(OPT_commands);
  Into.Files = Args.getAllArgValues(OPT_INPUT);
  Into.Flags = Args.getAllArgValues(OPT_nvcc_flags);
  Into.CudaPath = Args.getLastArgValue(OPT_cuda_path);
  Into.Targets = Args.getAllArgValues(OPT_target);
  size_t Builds = Args.getAllArgValues(OPT_build_path).size() +
                  Args.getAllArgValues(OPT_commands).size();
  if (Builds > 1)
    return makeError("name one build: with -p, or as a list with --commands");
  if (!Into.Targets.empty() && !Into.Files.empty() && Builds == 0)
    return makeError("'--target' needs a build; name it with -p or --commands");
  if ((Into.Files.empty() || Builds != 0) && !Into.Flags.empty())
    return makeError("the options after '--' apply to files named before it; "
                     "a build brings its own");
  return Error::success();
}

Error readSetup(const InputArgList &Args, CheckRequest &Into) {
  if (const Arg *A =
          Args.getLastArg(OPT_build_path, OPT_commands, OPT_nvcc_flags))
    return makeError("'" + A->getSpelling() +
                     "' is for 'check'; here setup.py gives the build");
  SetupRequest &Setup = Into.Setup.emplace();
  Setup.Python = Args.getLastArgValue(OPT_python, Setup.Python);
  Setup.SavedCommands = Args.getLastArgValue(OPT_save_commands);
  Into.Input.CudaPath = Args.getLastArgValue(OPT_cuda_path);
  Into.Input.Targets = Args.getAllArgValues(OPT_target);
  for (const std::string &File : Args.getAllArgValues(OPT_INPUT))
    if (llvm::sys::fs::is_directory(File))
      Setup.Script = File + "/setup.py";
    else if (File.ends_with(".py"))
      Setup.Script = File;
    else
      Into.Input.Files.push_back(File);
  if (!Into.Input.Files.empty() && Args.hasArg(OPT_write_baseline))
    return makeError(
        "a baseline is of the whole project, so '--write-baseline' "
        "does not go with some files of a build");
  return Error::success();
}

Error readReproduce(const InputArgList &Args, CheckRequest &Into) {
  if (const Arg *A = Args.getLastArg(OPT_Report, OPT_Fixing, OPT_write_baseline,
                                     OPT_shard, OPT_confirm))
    return makeError("'" + A->getSpelling() + "' is for 'culint check'");
  ReproduceRequest &Own = Into.Reproduce.emplace();
  Own.Folder = Args.getLastArgValue(OPT_out, Own.Folder);
  llvm::copy_if(Into.Input.Files, std::back_inserter(Own.Selectors),
                isSelector);
  llvm::erase_if(Into.Input.Files, isSelector);
  for (const Rule *R : allRules())
    if (!R->OnByDefault && llvm::is_contained(Own.Selectors, R->Id))
      Into.Options.Chosen[R] = true;
  return Error::success();
}

/// Of --enable and --disable, the last to name a rule wins.
Error readRules(const InputArgList &Args,
                DenseMap<const Rule *, bool> &Chosen) {
  for (const Arg *A : Args.filtered(OPT_enable, OPT_disable))
    for (StringRef Id : llvm::split(A->getValue(), ',')) {
      if (Id.trim().empty())
        continue;
      bool Enables = A->getOption().matches(OPT_enable);
      if (Id.trim() == "all") {
        for (const Rule *R : allRules())
          Chosen[R] = Enables;
        continue;
      }
      Expected<const Rule *> R = findRule(Id.trim());
      if (!R)
        return R.takeError();
      Chosen[*R] = Enables;
    }
  return Error::success();
}

Error readTriage(const InputArgList &Args, CheckOptions &Into) {
  Into.SettingsFile = Args.getLastArgValue(OPT_config);
  Into.Only = Args.getAllArgValues(OPT_only);
  Into.Since = Args.getLastArgValue(OPT_since);
  Into.WritesBaseline = Args.hasArg(OPT_write_baseline);
  Into.IgnoresBaseline = !Args.hasFlag(OPT_baseline, OPT_no_baseline, true);
  Into.Baseline = Args.getLastArgValue(Into.WritesBaseline ? OPT_write_baseline
                                                           : OPT_baseline);
  if (Into.WritesBaseline && Args.hasArg(OPT_INPUT) &&
      Args.hasArg(OPT_build_path, OPT_commands))
    return makeError(
        "a baseline is of the whole project, so '--write-baseline' "
        "does not go with some files of a build");
  if (const Arg *Partial = Args.getLastArg(OPT_only, OPT_since, OPT_shard);
      Partial && Into.WritesBaseline)
    return makeError(
        "a baseline is of the whole project, so '--write-baseline' "
        "does not go with '" +
        Partial->getSpelling() + "'");
  return Error::success();
}

Error readCount(const InputArgList &Args, OptionId Id, unsigned &Into) {
  const Arg *A = Args.getLastArg(Id);
  if (!A || (llvm::to_integer(A->getValue(), Into, 10) && Into > 0))
    return Error::success();
  return makeError("'" + A->getSpelling() +
                   "' takes a whole number from 1 up, not '" + A->getValue() +
                   "'");
}

/// \p Names are in the order of Enum's values.
template <typename Enum>
Error choose(const Arg &A, StringRef Given, ArrayRef<StringRef> Names,
             Enum &Into) {
  const auto *It = llvm::find(Names, Given);
  if (It == Names.end())
    return makeError("'" + A.getSpelling() + "' takes " +
                     llvm::join(Names.drop_back(), ", ") + " or " +
                     Names.back() + ", not '" + Given + "'");
  Into = static_cast<Enum>(It - Names.begin());
  return Error::success();
}

template <typename Enum>
Error readChoice(const InputArgList &Args, OptionId Id,
                 ArrayRef<StringRef> Names, Enum &Into) {
  const Arg *A = Args.getLastArg(Id);
  return A ? choose(*A, A->getValue(), Names, Into) : Error::success();
}

Error readReports(const InputArgList &Args, CheckRequest &Into) {
  ReportFile Main{Format::Text, Args.getLastArgValue(OPT_output, "-").str()};
  if (Error E = readChoice(Args, OPT_format, FormatNames, Main.As))
    return E;
  Into.Reports = {Main};
  for (const Arg *A : Args.filtered(OPT_report)) {
    auto [Given, Path] = StringRef(A->getValue()).split('=');
    if (Path.empty())
      return makeError("'--report' takes FORMAT=FILE, such as "
                       "sarif=culint.sarif, not '" +
                       StringRef(A->getValue()) + "'");
    Into.Reports.push_back({Format::Text, Path.str()});
    if (Error E = choose(*A, Given, FormatNames, Into.Reports.back().As))
      return E;
  }
  // A report must replace neither another nor the baseline.
  std::string Here = currentDirectory();
  llvm::StringSet<> Taken = {resolvePath(Here, Into.Options.Baseline)};
  for (const ReportFile &Each : Into.Reports)
    if (!Taken.insert(resolvePath(Here, Each.Path)).second &&
        Each.Path != "/dev/null" && !llvm::sys::fs::is_directory(Each.Path))
      return makeError("'" + Each.Path + "' is named for two purposes");
  Into.OmitsSuppressed = Args.hasArg(OPT_omit_suppressed);
  return Error::success();
}

Error readShard(const InputArgList &Args, CheckOptions &Into) {
  const Arg *A = Args.getLastArg(OPT_shard);
  if (!A)
    return Error::success();
  Shard &Part = Into.Part.emplace();
  auto [Number, Count] = StringRef(A->getValue()).split('/');
  if (!llvm::to_integer(Number, Part.Number, 10) ||
      !llvm::to_integer(Count, Part.Count, 10) || Part.Number == 0 ||
      Part.Number > Part.Count)
    return makeError("'--shard' takes K/N with K from 1 to N, not '" +
                     StringRef(A->getValue()) + "'");
  if (Into.CacheFolder.empty())
    return makeError("'--shard' needs a cache to leave its part in");
  Into.NeedsCache = true;
  return Error::success();
}

Error readCache(const InputArgList &Args, CheckOptions &Into) {
  SmallString<128> Default;
  if (const Arg *A = Args.getLastArg(OPT_cache_dir, OPT_no_cache)) {
    Into.NeedsCache = A->getOption().matches(OPT_cache_dir);
    Into.CacheFolder = Into.NeedsCache ? A->getValue() : "";
  } else if (llvm::sys::path::cache_directory(Default)) {
    Into.CacheFolder = (Default + "/culint").str();
  }
  auto Mebibytes = static_cast<unsigned>(Into.MaxCacheBytes >> 20);
  if (Error E = readCount(Args, OPT_cache_size, Mebibytes))
    return E;
  Into.MaxCacheBytes = uint64_t{Mebibytes} << 20;
  return readShard(Args, Into);
}

Error readOptions(const InputArgList &Args, CheckOptions &Into) {
  Into.Jobs = llvm::hardware_concurrency().compute_thread_count();
  if (Error E = readCount(Args, OPT_jobs, Into.Jobs))
    return E;
  auto Seconds = static_cast<unsigned>(Into.UnitTimeLimit.count());
  if (Error E = readCount(Args, OPT_unit_timeout, Seconds))
    return E;
  Into.UnitTimeLimit = std::chrono::seconds(Seconds);
  if (Error E = readCount(Args, OPT_unit_memory, Into.UnitMebibytes))
    return E;
  Into.TakesShortcuts = !Args.hasArg(OPT_no_shortcuts);
  if (Error E = readCache(Args, Into))
    return E;
  if (Error E = readTriage(Args, Into))
    return E;
  return readRules(Args, Into.Chosen);
}

Error readFixes(const InputArgList &Args, CheckRequest &Into) {
  Into.TakesUnsafeFixes = Args.hasArg(OPT_unsafe_fixes);
  const Arg *Mode = Args.getLastArg(OPT_fix, OPT_diff);
  if (!Mode)
    return Into.TakesUnsafeFixes
               ? makeError("'--unsafe-fixes' needs '--fix' or '--diff'")
               : Error::success();
  Into.Fixes = Args.hasArg(OPT_fix) ? FixMode::Write : FixMode::Diff;
  if (Args.hasArg(OPT_fix) && Args.hasArg(OPT_diff))
    return makeError("give '--fix' or '--diff', not both");
  if (Into.Options.Part)
    return makeError("'" + Mode->getSpelling() +
                     "' needs findings, and a shard has none");
  if (Into.Options.WritesBaseline)
    return makeError("'" + Mode->getSpelling() +
                     "' leaves a baseline's findings alone; run it before "
                     "'--write-baseline'");
  if (Into.Fixes == FixMode::Diff &&
      llvm::any_of(Into.Reports, [](const ReportFile &To) {
        return To.Path == "-" && To.As != Format::Text;
      }))
    return makeError("'--diff' takes standard output; name a file for the "
                     "report with '--output'");
  return Error::success();
}

} // namespace

Expected<CheckRequest> parseCheckArguments(ArrayRef<const char *> Arguments,
                                           Verb Does) {
  CheckOptTable Table;
  unsigned MissingAt = 0;
  unsigned MissingCount = 0;
  InputArgList Args = Table.ParseArgs(Arguments, MissingAt, MissingCount);
  CheckRequest Request;
  Request.WantsHelp = Args.hasArg(OPT_help);
  if (Request.WantsHelp)
    return Request;
  if (MissingCount != 0)
    return makeError("'" + StringRef(Arguments[MissingAt]) + "' needs a value");
  if (Error E = rejectUnknownOptions(Table, Args))
    return E;
  if (Error E = rejectEmptyValues(Args, Arguments))
    return E;
  if (Error E = Does == Verb::SetupPy ? readSetup(Args, Request)
                                      : readInput(Args, Request.Input))
    return E;
  if (Error E = readOptions(Args, Request.Options))
    return E;
  if (Does == Verb::Reproduce) {
    if (Error E = readReproduce(Args, Request))
      return E;
  } else if (Args.hasArg(OPT_out)) {
    return makeError(
        "'--out' is for 'culint reproduce'; did you mean '--output'?");
  }
  if (Error E = readReports(Args, Request))
    return E;
  if (Error E = readChoice(Args, OPT_color, ColorNames, Request.Color))
    return E;
  Request.AllowIncomplete = Args.hasArg(OPT_allow_incomplete);
  Request.Confirms = Args.hasArg(OPT_confirm);
  Request.ShowsCoverage = Args.hasArg(OPT_coverage);
  Request.PrintedFunctions = Args.getLastArgValue(OPT_print_ir);
  Request.ShowsTimings = Args.hasArg(OPT_timings);
  Request.IsVerbose = Args.hasArg(OPT_verbose);
  if (Error E = readFixes(Args, Request))
    return E;
  return Request;
}

static std::vector<help::OptionGroup> optionsOf(ArrayRef<OptionId> Ids) {
  CheckOptTable Table;
  std::vector<help::OptionGroup> Groups;
  // OptTable's own help would order the groups by their titles.
  for (OptionId Group : Ids) {
    Groups.push_back({Table.getOptionHelpText(Group)});
    for (const OptTable::Info &Option : InfoTable)
      if (Option.GroupID == Group)
        Groups.back().Options.push_back(
            {Table.getOptionPrefixedName(Option.ID).str(),
             StringRef(Option.MetaVar).str(), Option.HelpText});
  }
  return Groups;
}

std::vector<help::OptionGroup> checkOptions() {
  return optionsOf(
      {OPT_Build, OPT_Choice, OPT_Triage, OPT_Report, OPT_Fixing, OPT_Speed});
}

std::vector<help::OptionGroup> setupOptions() {
  std::vector<help::OptionGroup> Groups = optionsOf(OPT_Setup);
  for (help::OptionGroup &Group : checkOptions()) {
    llvm::erase_if(Group.Options, [](const help::Option &Each) {
      return Each.Name == "-p" || Each.Name == "--commands";
    });
    Groups.push_back(std::move(Group));
  }
  return Groups;
}

std::vector<help::OptionGroup> reproduceOptions() {
  std::vector<help::OptionGroup> Groups = optionsOf(
      {OPT_Reproducing, OPT_Build, OPT_Choice, OPT_Triage, OPT_Speed});
  for (help::OptionGroup &Group : Groups)
    llvm::erase_if(Group.Options, [](const help::Option &Each) {
      return llvm::is_contained({"--write-baseline", "--shard", "--confirm"},
                                Each.Name);
    });
  return Groups;
}

StringMap<std::vector<help::Entry>> optionChoices() {
  StringMap<std::vector<help::Entry>> Choices;
  for (StringRef Name : FormatNames)
    Choices["FORMAT"].push_back({Name.str()});
  for (StringRef Name : ColorNames)
    Choices["WHEN"].push_back({Name.str()});
  for (const Rule *R : allRules())
    Choices["RULE"].push_back({R->Id.str(), R->Summary.str()});
  return Choices;
}

void printOptions(raw_ostream &OS, ArrayRef<help::OptionGroup> Groups) {
  for (const help::OptionGroup &Group : Groups) {
    OS << '\n' << Group.Title << ":\n";
    for (const help::Option &O : Group.Options)
      OS << formatv("  {0,-24}{1}\n", O.Name + " " + O.Value, O.Help);
  }
}

void printHelp(raw_ostream &OS) {
  OS << R"(culint finds the CUDA faults that nvcc lets through.

Usage:
  culint check [OPTIONS]                       check the build in . or ./build
  culint check [OPTIONS] -p BUILD_DIR          check a CMake or Meson build
  culint check [OPTIONS] -p BUILD_DIR FILE...  check some of its files
  make -nB | culint check --commands -         check any other build
  culint check [OPTIONS] FILE... [-- NVCC_FLAGS]
  culint setup-py [OPTIONS]                    check a PyTorch extension
  culint reproduce [OPTIONS] [FINDING]...      write programs that show faults
  culint rules                                 list the rules
  culint explain RULE                          show a rule's page
  culint lsp [OPTIONS]                         serve an editor
  culint --version
)";
  printOptions(OS, checkOptions());
  OS << "\nExit status: 0 clean, 1 findings, 2 could not check.\n";
}

} // namespace culint
