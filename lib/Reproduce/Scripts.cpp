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
constexpr StringLiteral Wrapped[] = {"cudaMalloc",         "cudaMallocManaged",
                                     "cudaFree",           "cudaMemcpyAsync",
                                     "cudaMemsetAsync",    "cudaLaunchKernel",
                                     "__cudaLaunchKernel", "__cudaRegisterVar"};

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

Words flagsOf(const Unit &U, const Method &How, const SourceSet &Files) {
  Words All = {"nvcc", "-w", "-g", "-Xcompiler=-Og"};
  if (U.isCuda()) {
    llvm::append_values(All, "-x", "cu",
                        How.NeedsDebugCode || U.DeviceDebug ? "-G"
                                                            : "-lineinfo");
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
      // nvcc defines its own again.
      if (!Flag.drop_front(2).starts_with("__CUDACC_"))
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
  auto Compile = [&](const Unit &U, const Words &Rest) {
    llvm::append_range(Steps.emplace_back(flagsOf(U, How, Files)), Rest);
    Steps.back().push_back(*Files.placeOf(U.Source));
  };
  Words Link = {"nvcc", "harness.o"};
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
  Steps.push_back({"nvcc", "-std=c++17", "-O1", "-c", "harness.cpp"});

  for (StringRef Each : Wrapped)
    Link.push_back("-Xlinker=--wrap=" + Each.str());
  if (llvm::any_of(Steps, [](const Words &Each) {
        return llvm::is_contained(Each, "-Xcompiler=-fopenmp");
      }))
    Link.emplace_back("-Xcompiler=-fopenmp");
  // Only one function of a library is called.
  if (How.From == Start::Launcher)
    Link.emplace_back("-Xlinker=--unresolved-symbols=ignore-all");
  for (StringRef Each : How.From == Start::Kernel ? Words() : Witness.Libraries)
    Link.push_back("-l" + Each.str());
  Link.emplace_back("-lcuda");
  auto AddProgram = [&](const std::string &Name, const Words &Macros) {
    llvm::append_range(
        Steps.emplace_back(Words{"nvcc", "-std=c++17", "-g", "-c", "driver.cpp",
                                 "-o", Name + ".o"}),
        Macros);
    Steps.push_back(Link);
    Steps.back().insert(Steps.back().begin() + 1, {"-o", Name, Name + ".o"});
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

std::string makeRunScript(const Method &How, const WitnessRecord &Witness) {
  auto Run = [&](Words Command, StringRef Program) {
    Command.push_back("./" + Program.str());
    if (How.From == Start::Program)
      llvm::append_range(Command, *Witness.CommandLine);
    return lineOf(Command);
  };
  std::string Text;
  if (!How.Sanitizer.empty()) {
    Words Command = {probe::Sanitizer.str(), "--print-limit", "20"};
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
