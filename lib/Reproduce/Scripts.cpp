#include "Reproduce/Scripts.h"

#include "Probe/Reproducer.h"
#include "Support/Error.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {

namespace {

using Words = std::vector<std::string>;
using Start = Method::Start;
using Trial = Method::Trial;

/// What the harness stands in for.
constexpr StringLiteral Wrapped[] = {"cudaMalloc",
                                     "cudaMallocManaged",
                                     "cudaFree",
                                     "cudaMemcpyAsync",
                                     "cudaMemsetAsync",
                                     "cudaLaunchKernel",
                                     "__cudaLaunchKernel",
                                     "cudaLaunchCooperativeKernel",
                                     "cudaLaunchKernelExC",
                                     "__cudaRegisterVar"};

constexpr StringLiteral PositionIndependent = "-Xcompiler=-fPIC";

/// The macros that stand for nvcc's own options in Unit::Flags.
constexpr std::pair<StringLiteral, StringLiteral> Options[] = {
    {"-D__CUDACC_EXTENDED_LAMBDA__", "--extended-lambda"},
    {"-D__CUDACC_RELAXED_CONSTEXPR__", "--expt-relaxed-constexpr"},
    {"-D_OPENMP=", "-Xcompiler=-fopenmp"}};

/// Unlike joinForShell, it leaves nothing for a shell to expand.
std::string lineOf(const Words &Command) {
  Words Quoted;
  for (StringRef Word : Command)
    if (llvm::all_of(Word, [](char C) {
          return llvm::isAlnum(C) || StringRef("+,-./:=_").contains(C);
        }))
      Quoted.emplace_back(Word);
    else
      Quoted.push_back("'" + llvm::join(llvm::split(Word, '\''), "'\\''") +
                       "'");
  return llvm::join(Quoted, " ") + "\n";
}

/// nvcc splits a value at its commas.
std::string withoutCommas(StringRef Value) {
  return llvm::join(llvm::split(Value, ','), "\\,");
}

/// nvcc defines its own macros, and the PyTorch at hand says which ABI it has.
bool isDefinedAnew(StringRef Macro, const SourceSet &Files) {
  return Macro.starts_with("__CUDACC_") ||
         (Files.NeedsTorch && (Macro.starts_with("_GLIBCXX_USE_CXX11_ABI") ||
                               Macro.starts_with("PYBIND11_")));
}

Words flagsOf(const Unit &U, const Method &How, const SourceSet &Files) {
  Words All = {"nvcc", "-w", "-g", "-Xcompiler=-Og"};
  if (How.From == Start::Python)
    All.emplace_back(PositionIndependent);
  if (Files.NeedsTorch)
    llvm::append_values(All, "--options-file", "torch-compile.txt");
  if (U.isCuda()) {
    llvm::append_values(All, "-x", "cu");
    // Unoptimised code takes more registers than a full block may have.
    if (How.NeedsDebugCode || U.DeviceDebug)
      llvm::append_values(All, "-G", "-maxrregcount=64");
    else
      All.emplace_back("-lineinfo");
    if (GpuArch Newest = U.Archs.back(); Newest.Suffix)
      All.push_back(formatv("-arch=sm_{0}{1}", Newest.Number, Newest.Suffix));
  }
  // nvcc takes no `gnu++`, and its own default serves for older code.
  if (StringRef Year = StringRef(U.Standard).split("++").second;
      Year == "17" || Year == "20")
    All.push_back("-std=c++" + Year.str());
  for (StringRef Flag : U.Flags) {
    const auto *Own = llvm::find_if(Options, [&](const auto &Each) {
      return Flag.starts_with(Each.first);
    });
    auto Path = splitPathFlag(Flag);
    if (Own != std::end(Options)) {
      All.emplace_back(Own->second);
    } else if (Path && Path->first == "-include") {
      llvm::append_values(
          All, "-include",
          withoutCommas(
              Files.placeOf(Path->second).value_or(Path->second.str())));
    } else if (Path && (Files.uses(Path->second) ||
                        Path->second.starts_with("/usr/include/"))) {
      All.push_back("-I" + withoutCommas(Files.uses(Path->second)
                                             ? *Files.placeOf(Path->second)
                                             : Path->second.str()));
    } else if (Flag.starts_with("-D") || Flag.starts_with("-U")) {
      if (!isDefinedAnew(Flag.drop_front(2), Files))
        All.push_back(withoutCommas(Flag));
    } else if (Flag.starts_with("-m") || Flag.ends_with("signed-char")) {
      All.push_back("-Xcompiler=" + Flag.str());
    }
  }
  return All;
}

} // namespace

StringRef plainKernelName(const WitnessRecord &Witness) {
  StringRef Own =
      Witness.Kernel ? Witness.Kernel->Spelling.str().split('<').first : "";
  Own = Own.substr(Own.rfind(':') + 1);
  return llvm::all_of(Own, [](char C) { return llvm::isAlnum(C) || C == '_'; })
             ? Own
             : "";
}

Expected<std::string> makeBuildScript(const Method &How,
                                      const WitnessRecord &Witness,
                                      ArrayRef<const Unit *> Units,
                                      const Unit *OfKernel,
                                      const SourceSet &Files) {
  std::vector<Words> Steps;
  bool IsLibrary = How.From == Start::Python;
  if (Files.NeedsTorch || IsLibrary)
    Steps.push_back({"python3", "extension.py"});
  auto Compile = [&](const Unit &U, const Words &Rest) {
    llvm::append_range(Steps.emplace_back(flagsOf(U, How, Files)), Rest);
    Steps.back().push_back(*Files.placeOf(U.Source));
  };
  Words Link = {"nvcc", "harness.o", "trials.o"};
  for (auto [Index, U] : llvm::enumerate(Units)) {
    Link.push_back(formatv("unit{0}.o", Index + 1));
    Compile(*U,
            {U->Relocatable && U->isCuda() ? "-dc" : "-c", "-o", Link.back()});
    if (How.From == Start::Launcher)
      Steps.back().insert(Steps.back().begin() + 1, "-Dmain=project_main");
  }
  if (How.From == Start::Kernel)
    Compile(*OfKernel, {"-fatbin", "-o", "kernels.fatbin"});
  if (How.Tries == Trial::Orders)
    Compile(*OfKernel, {"-ptx", "-o", "kernels.ptx"});
  Words Plain = {"nvcc", "-std=c++17", "-O1", "-c"};
  if (IsLibrary) {
    Plain.emplace_back(PositionIndependent);
    llvm::append_values(Link, "-shared", PositionIndependent.str(),
                        "--options-file", "torch-link.txt");
  }
  llvm::append_values(Steps.emplace_back(Plain), "harness.cpp", "trials.cpp");

  for (StringRef Each : Wrapped)
    Link.push_back("-Xlinker=--wrap=" + Each.str());
  if (llvm::any_of(Steps, [](const Words &Each) {
        return llvm::is_contained(Each, "-Xcompiler=-fopenmp");
      }))
    Link.emplace_back("-Xcompiler=-fopenmp");
  // Only one function of a library is called.
  if (How.From == Start::Launcher)
    Link.emplace_back("-Xlinker=--unresolved-symbols=ignore-all");
  for (StringRef Each :
       How.From == Start::Kernel ? Words() : Witness.Whole.Libraries)
    Link.push_back("-l" + Each.str());
  Link.emplace_back("-lcuda");
  auto AddProgram = [&](const std::string &Name, const Words &Macros) {
    llvm::append_values(Steps.emplace_back(Plain), "driver.cpp", "-o",
                        Name + ".o");
    llvm::append_range(Steps.back(), Macros);
    Steps.push_back(Link);
    Steps.back().insert(Steps.back().begin() + 1,
                        {"-o", IsLibrary ? Name + ".so" : Name, Name + ".o"});
  };
  AddProgram(probe::ProgramName.str(), {});
  if (How.Tries == Trial::Streams)
    AddProgram("delayed", {"-DDELAYED"});

  std::string Text;
  for (const Words &Step : Steps) {
    // nvcc gives its words to a shell, in double quotes.
    for (StringRef Word : Step)
      if (Word.find_first_of("$`\n\r") != StringRef::npos ||
          (!Word.starts_with("-D") &&
           Word.find_first_of("\"") != StringRef::npos))
        return makeError("nvcc would have a shell interpret '" + Word + "'");
    Text += lineOf(Step);
  }
  return Text;
}

/// For each run of a plan, the arguments of the program or the driver.
static std::vector<Words> argumentsOf(const Method &How,
                                      const WitnessRecord &Witness) {
  bool IsProgram = How.From == Start::Program;
  std::vector<Words> All = {IsProgram ? *Witness.CommandLine : Words()};
  Words Other = IsProgram ? All.front() : Words{"other-data"};
  // With a size of 1, the threads that race may have nothing to add.
  std::ranges::replace(Other, "1", "8");
  if (How.NeedsVariedData && Other != All.front())
    All.push_back(std::move(Other));
  return All;
}

std::string makeRunScript(const Method &How, const WitnessRecord &Witness) {
  auto Run = [&](const Words &Tool, StringRef Program) {
    std::string Lines;
    for (const Words &Arguments : argumentsOf(How, Witness)) {
      Words Command = Tool;
      if (How.From == Start::Python)
        llvm::append_values(Command, "python3", "driver.py");
      else
        Command.push_back("./" + Program.str());
      llvm::append_range(Command, Arguments);
      Lines += lineOf(Command);
    }
    return Lines;
  };
  std::string Text;
  if (!How.Sanitizer.empty()) {
    Words Command = {probe::Sanitizer.str(), "--print-limit", "20",
                     "--strip-paths", "no"};
    for (StringRef Each : llvm::split(How.Sanitizer, ' '))
      Command.emplace_back(Each);
    // The program's other kernels then run at full speed.
    if (StringRef Kernel = plainKernelName(Witness);
        How.IsOfKernel && !Kernel.empty())
      llvm::append_values(Command, "--kernel-name", "kns=" + Kernel.str());
    Text += Run(Command, probe::ProgramName);
  }
  // A result counts only if it is the same in two runs.
  unsigned Plain = How.Tries >= Trial::Result ? 2 : How.Tries != Trial::None;
  for (unsigned Count = 0; Count != Plain; ++Count)
    Text += Run({}, probe::ProgramName);
  return How.Tries == Trial::Streams ? Text + Run({}, "delayed") : Text;
}

} // namespace culint
