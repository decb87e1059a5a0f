#include "Build/Invocation.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using Action = Invocation::Action;

enum class Takes : uint8_t { Flag, Value, List };

enum class Effect : uint8_t {
  None,
  NoCode,
  Module,
  Intermediate,
  Compile,
  DeviceC,
  DeviceW,
  DeviceLink,
  Lib,
  PartialLink,
  Shared,
  NoDeviceLink,
  DeviceRuntime,
  Output,
  OutputDirectory,
  PreInclude,
  Define,
  Undefine,
  Include,
  SystemInclude,
  Library,
  LibraryPath,
  Language,
  Standard,
  TemplateDepth,
  NoExceptions,
  RelaxedConstexpr,
  ExtendedLambda,
  DefaultStream,
  DeviceDebug,
  DeviceOptimise,
  Optimise,
  Relocatable,
  LinkTimeOpt,
  ExtensibleWholeProgram,
  StaticStubs,
  HiddenKernels,
  Arch,
  Code,
  GenerateCode,
  HostProgram,
  HostCompiler,
  HostLinker,
  DeviceLinker,
};

struct Option {
  StringLiteral Long;
  StringLiteral Short;
  Takes Kind;
  Effect Does;
};

constexpr Option Options[] = {
#define NVCC_OPTION(LONG, SHORT, KIND, EFFECT)                                 \
  {LONG, SHORT, Takes::KIND, Effect::EFFECT},
#include "Build/NvccOptions.def"
#undef NVCC_OPTION
};

const Option *findOption(StringRef Spelling) {
  const Option *Found = llvm::find_if(Options, [&](const Option &O) {
    return O.Long == Spelling || O.Short == Spelling;
  });
  return Found == std::end(Options) ? nullptr : Found;
}

/// Splits at the commas that are neither quoted nor escaped.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  while (!List.empty()) {
    if (List.consume_front("\\,")) {
      Items.back() += ',';
      continue;
    }
    InQuotes ^= List.front() == '"';
    if (List.front() == ',' && !InQuotes)
      Items.emplace_back();
    else
      Items.back() += List.front();
    List = List.drop_front();
  }
  return Items;
}

/// nvcc hands these values to a shell, so one may hold several words.
std::vector<std::string> splitValue(StringRef Value) {
  if (Value.size() > 1 && Value.starts_with("\"") && Value.ends_with("\""))
    Value = Value.drop_front().drop_back();
  return splitWords(Value);
}

class NvccReader {
public:
  explicit NvccReader(Invocation &Into) : Into(Into), Common(Into.Common) {}

  Error read(ArrayRef<std::string> Arguments) {
    Common.ByNvcc = true;
    // It gives the host's linker all the inputs as one group.
    Into.LinksDeviceCode = Into.IgnoresOrder = Into.AddsDeviceRuntime = true;
    while (!Arguments.empty()) {
      StringRef Argument = Arguments.consume_front();
      if (Argument.starts_with("-"))
        readOption(Argument, Arguments);
      else if (!Argument.empty())
        Host.push_back(Argument.str());
    }
    Into.addArch(LastArch);
    if (!HasCode && !LastArch.empty())
      Into.addImages(
          (LastArch + ",compute_" + LastArch.split('_').second).str());
    if (IsPerThread)
      define("CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    // Code for link-time optimisation is relocatable, whatever -rdc says.
    Common.Relocatable |= IsForLinkTimeOpt;
    // Unlike GCC's, nvcc's -x also applies to the files before it.
    Into.forceLanguage(LanguageName);
    if (Error E = readGnuOptions(Host, Into))
      return E;
    if (!Standard.empty())
      Common.Standard = Standard.str();
    return Error::success();
  }

private:
  void readOption(StringRef Argument, ArrayRef<std::string> &Rest) {
    auto [Spelling, Value] = Argument.split('=');
    const Option *O = findOption(Spelling);
    if (O && O->Kind != Takes::Flag && Spelling == Argument && !Rest.empty())
      Value = Rest.consume_front();
    if (!O && StringRef("DUILlO").contains(Argument.substr(1, 1))) {
      O = findOption(Argument.take_front(2));
      Value = Argument.substr(2);
    }
    if (!O)
      Host.push_back(Argument.str());
    // The commas of `code=[compute_90,sm_90]` part no values.
    else if (O->Kind != Takes::List || O->Does == Effect::GenerateCode)
      apply(O->Does, Value);
    else
      for (const std::string &Item : splitList(Value))
        apply(O->Does, Item);
  }

  void toHost(StringRef Option, StringRef Value) {
    Host.push_back(Option.str());
    Host.push_back(Value.str());
  }

  void define(StringRef Macro) { Common.Flags.push_back(("-D" + Macro).str()); }

  void apply(Effect Does, StringRef Value) {
    switch (Does) {
    case Effect::None:
      break;
    case Effect::NoCode:
      Into.Does = Action::Ignore;
      break;
    case Effect::Intermediate:
      Common.StopsAtIntermediate = true;
      [[fallthrough]];
    case Effect::Module:
      if (Into.Does == Action::Link || Into.Does == Action::Compile)
        Into.Does = Action::CompileModule;
      break;
    case Effect::DeviceC:
    case Effect::DeviceW:
      Common.Relocatable = Does == Effect::DeviceC;
      [[fallthrough]];
    case Effect::Compile:
      if (Into.Does == Action::Link)
        Into.Does = Action::Compile;
      break;
    case Effect::DeviceLink:
      if (Into.Does != Action::Archive)
        Into.Does = Action::DeviceLink;
      Common.Relocatable = AsksForDeviceLink = Into.LinksDeviceCode = true;
      break;
    case Effect::Lib:
      Into.Does = Action::Archive;
      Into.LinksDeviceCode = AsksForDeviceLink;
      break;
    case Effect::PartialLink:
      Into.Does = Action::PartialLink;
      Common.Relocatable = true;
      break;
    case Effect::Shared:
      Into.Shared = true;
      break;
    case Effect::NoDeviceLink:
      Into.LinksDeviceCode = false;
      break;
    case Effect::DeviceRuntime:
      Into.AddsDeviceRuntime = Value != "none";
      break;
    case Effect::Output:
      Into.Output = Value.str();
      break;
    case Effect::OutputDirectory:
      Into.OutputDirectory = Value.str();
      break;
    case Effect::PreInclude:
      toHost("-include", Value);
      break;
    case Effect::Define:
      toHost("-D", Value);
      break;
    case Effect::Undefine:
      toHost("-U", Value);
      break;
    case Effect::Include:
      toHost("-I", Value.trim('"'));
      break;
    case Effect::SystemInclude:
      toHost("-isystem", Value.trim('"'));
      break;
    case Effect::Library:
      toHost("-l", Value);
      break;
    case Effect::LibraryPath:
      toHost("-L", Value.trim('"'));
      break;
    case Effect::Language:
      LanguageName = Value;
      break;
    case Effect::Standard:
      Standard = Value;
      break;
    case Effect::TemplateDepth:
      Host.push_back(("-ftemplate-depth=" + Value).str());
      break;
    case Effect::NoExceptions:
      Host.emplace_back("-fno-exceptions");
      break;
    case Effect::RelaxedConstexpr:
      define("__CUDACC_RELAXED_CONSTEXPR__");
      break;
    case Effect::ExtendedLambda:
      define("__CUDACC_EXTENDED_LAMBDA__");
      break;
    case Effect::DefaultStream:
      IsPerThread = Value == "per-thread";
      break;
    case Effect::DeviceDebug:
      Common.DeviceDebug = true;
      break;
    case Effect::Relocatable:
      Common.Relocatable = Value.equals_insensitive("true");
      break;
    case Effect::DeviceOptimise:
      Common.OptimisesDebugCode = Value == "on";
      break;
    case Effect::Optimise:
      Host.push_back(("-O" + Value).str());
      break;
    case Effect::LinkTimeOpt:
      IsForLinkTimeOpt = true;
      break;
    case Effect::ExtensibleWholeProgram:
      Common.ExtensibleWholeProgram = true;
      break;
    case Effect::StaticStubs:
      Into.StaticTemplateStubs = Value.equals_insensitive("true");
      break;
    case Effect::HiddenKernels:
      Into.HiddenKernels = Value.equals_insensitive("true");
      break;
    case Effect::Arch:
      LastArch = Value;
      IsForLinkTimeOpt |= Value.starts_with("lto_");
      break;
    case Effect::Code:
      Into.addImages(Value);
      HasCode = true;
      break;
    case Effect::GenerateCode:
      Into.addArch(Value.split("arch=").second.split(',').first.trim('"'));
      Into.addImages(Value.split("code=").second.split("arch=").first);
      break;
    case Effect::HostProgram:
      Into.HostCompiler = Value.trim('"');
      break;
    case Effect::HostCompiler:
      llvm::append_range(Host, splitValue(Value));
      break;
    case Effect::HostLinker:
      for (const std::string &Word : splitValue(Value))
        toHost("-Xlinker", Word);
      break;
    case Effect::DeviceLinker:
      for (StringRef Word : splitValue(Value))
        if (isBinary(Word) || Word.starts_with("-l"))
          Host.push_back(Word.str());
        else if (Word.contains("ignore-host-info") ||
                 Word.contains("kernels-used") || Word == "-g")
          Into.KeepsKernels = true;
      break;
    }
  }

  Invocation &Into;
  Unit &Common;
  /// The command as the host compiler would see it.
  std::vector<std::string> Host;
  StringRef LanguageName;
  StringRef Standard;
  StringRef LastArch;
  bool AsksForDeviceLink = false, IsForLinkTimeOpt = false, IsPerThread = false,
       HasCode = false;
};

} // namespace

Error readNvccOptions(ArrayRef<std::string> Arguments, Invocation &Into) {
  auto Expanded = expandOptionsFiles(Arguments, Into.Directory);
  if (!Expanded)
    return Expanded.takeError();
  return NvccReader(Into).read(*Expanded);
}

} // namespace culint
