// The options of GCC and Clang, ld and ar. Only what is listed here reaches
// the parser, so no flag of the build can load a plug-in or write a file.

#include "Build/Invocation.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace culint {
namespace {

using Action = Invocation::Action;

constexpr StringLiteral DirectoryOptions[] = {"-I", "-isystem", "-iquote",
                                              "-idirafter", "-isysroot"};

/// Change what the source means, and are the same to Clang.
constexpr StringLiteral LanguageFlags[] = {"-fexceptions",
                                           "-fno-exceptions",
                                           "-frtti",
                                           "-fno-rtti",
                                           "-fsigned-char",
                                           "-funsigned-char",
                                           "-fshort-enums",
                                           "-fshort-wchar",
                                           "-fchar8_t",
                                           "-fno-char8_t",
                                           "-fms-extensions",
                                           "-fno-operator-names",
                                           "-fgnu89-inline",
                                           "-fcommon",
                                           "-fno-access-control",
                                           "-faligned-new",
                                           "-ffreestanding",
                                           "-ffast-math",
                                           "-pthread",
                                           "-nostdinc",
                                           "-nostdinc++",
                                           "-stdlib=libc++",
                                           "-fvisibility-inlines-hidden"};
constexpr StringLiteral LanguageFlagPrefixes[] = {
    "-fvisibility=", "-ftemplate-depth=", "-fconstexpr-depth="};

/// Take the next argument as their value, and do not matter.
constexpr StringLiteral IgnoredWithValue[] = {
    "-MF",      "-MT",       "-MQ",          "-MJ",
    "-Xclang",  "-mllvm",    "-Xassembler",  "-Xpreprocessor",
    "-T",       "-u",        "-z",           "-e",
    "-B",       "--param",   "-target",      "-arch",
    "-dumpdir", "-dumpbase", "-aux-info",    "-include-pch",
    "-specs",   "-wrapper",  "-Xcuda-ptxas", "-Xcuda-fatbinary"};

/// Whether \p Flag selects instructions, and so macros, of this machine's kind.
/// Clang ignores a feature that it does not know, but stops at a processor.
bool isMachineFlag(StringRef Flag) {
  if (!Flag.consume_front("-march="))
    return Flag.starts_with("-m") && !Flag.contains('=');
  if (Flag == "native")
    return true;
  if (!llvm::Triple(llvm::sys::getProcessTriple()).isX86())
    return Flag.starts_with("armv");
  return llvm::X86::parseArchX86(Flag, /*Only64Bit=*/true) !=
         llvm::X86::CK_None;
}

bool isLanguageFlag(StringRef Flag) {
  return llvm::is_contained(LanguageFlags, Flag) || isMachineFlag(Flag) ||
         llvm::any_of(LanguageFlagPrefixes, [&](StringRef Prefix) {
           return Flag.starts_with(Prefix);
         });
}

/// The value of \p Option, joined to it or in the next argument.
std::optional<StringRef> takeValue(StringRef Option, StringRef Argument,
                                   ArrayRef<std::string> &Rest) {
  if (!Argument.consume_front(Option))
    return std::nullopt;
  if (Argument.empty())
    return Rest.empty() ? StringRef() : StringRef(Rest.consume_front());
  Argument.consume_front("=");
  return Argument;
}

bool readPreprocessorOption(StringRef Argument, ArrayRef<std::string> &Rest,
                            Invocation &Into) {
  std::vector<std::string> &Flags = Into.Common.Flags;
  for (StringRef Option : DirectoryOptions)
    if (auto Value = takeValue(Option, Argument, Rest)) {
      // Out of its usual place it would break libstdc++'s #include_next.
      if (std::string Directory = resolvePath(Into.Directory, *Value);
          Directory != "/usr/include")
        Flags.push_back(Option.str() + Directory);
      return true;
    }
  for (StringRef Option : {"-D", "-U"})
    if (auto Value = takeValue(Option, Argument, Rest)) {
      if (!Value->empty())
        Flags.push_back((Option + *Value).str());
      return true;
    }
  for (StringRef Option : {"-include", "-imacros"})
    if (auto Value = takeValue(Option, Argument, Rest)) {
      // Otherwise it is looked up on the include path.
      std::string Near = resolvePath(Into.Directory, *Value);
      Flags.push_back(Option.str() +
                      (llvm::sys::fs::exists(Near) ? Near : Value->str()));
      return true;
    }
  if (auto Value = takeValue("--sysroot", Argument, Rest)) {
    Flags.push_back("--sysroot=" + resolvePath(Into.Directory, *Value));
    return true;
  }
  return false;
}

bool readClangCudaOption(StringRef Argument, Invocation &Into) {
  if (Argument == "-fgpu-rdc" || Argument == "-fcuda-rdc")
    Into.Common.Relocatable = true;
  else if (Argument == "-fno-gpu-rdc" || Argument == "-fno-cuda-rdc")
    Into.Common.Relocatable = false;
  else if (Argument == "-fgpu-default-stream=per-thread")
    Into.Common.Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  else if (Argument.consume_front("--gcc-toolchain="))
    Into.HostCompiler = (Argument + "/bin").str();
  else if (Argument == "--offload-link" || Argument == "--offload-new-driver")
    Into.LinksDeviceCode = true;
  else if (Argument.consume_front("--cuda-path="))
    Into.CudaPath = resolvePath(Into.Directory, Argument);
  else if (Argument.consume_front("--cuda-gpu-arch=") ||
           Argument.consume_front("--offload-arch="))
    for (StringRef Arch : llvm::split(Argument, ','))
      Into.addArch(Arch);
  else
    return false;
  return true;
}

/// Whether the linker's \p Option may take members from an archive, for
/// reasons that no object shows.
bool takesMore(StringRef Option) {
  return llvm::is_contained<StringRef>(
      {"u", "undefined", "require-defined", "T", "script", "wrap", "defsym"},
      Option.split('=').first);
}

/// Those that decide which functions are left in the object and the link.
bool readEmissionOption(StringRef Argument, Invocation &Into) {
  if (Argument.consume_front("-O")) {
    Into.Common.InliningLevel = llvm::StringSwitch<uint8_t>(Argument)
                                    .Cases({"", "1"}, 1)
                                    .Cases({"2", "s", "z"}, 2)
                                    .Cases({"3", "4", "fast"}, 3)
                                    .Default(0);
  } else if (Argument.starts_with("-fno-inline") ||
             Argument.starts_with("-fsanitize") ||
             Argument.starts_with("-fprofile") || Argument == "--coverage" ||
             Argument == "-fkeep-inline-functions" ||
             Argument == "-fno-early-inlining") {
    Into.KeepsFunctions = true;
  } else if (Argument == "-ffunction-sections") {
    Into.Common.HasFunctionSections = true;
  } else if (Argument.split('=').first == "-flto") {
    Into.Common.HasFunctionSections = Into.DropsUnusedCode = true;
  } else {
    return false;
  }
  return true;
}

bool readLinkOption(StringRef Argument, ArrayRef<std::string> &Rest,
                    Invocation &Into) {
  if (Argument == "-shared" || Argument == "--shared")
    Into.Shared = true;
  else if (Argument == "-rdynamic")
    Into.ExportsSymbols = true;
  else if (Argument == "-static")
    Into.InStatic = true;
  else if (Argument == "-r")
    Into.Does = Action::PartialLink;
  else if (Argument.consume_front("-fuse-ld="))
    Into.IgnoresOrder |= Argument != "bfd" && Argument != "gold";
  else if (auto Directory = takeValue("-L", Argument, Rest))
    Into.LibraryDirs.push_back(resolvePath(Into.Directory, *Directory));
  else if (auto Library = takeValue("-l", Argument, Rest))
    Into.addLibrary(*Library);
  else
    return false;
  return true;
}

} // namespace

Error readGnuOptions(ArrayRef<std::string> Arguments, Invocation &Into) {
  auto Expanded = expandOptionsFiles(Arguments, Into.Directory);
  if (!Expanded)
    return Expanded.takeError();

  for (ArrayRef<std::string> Rest = *Expanded; !Rest.empty();) {
    StringRef Argument = Rest.consume_front();
    if (Argument.empty())
      continue;
    if (!Argument.starts_with("-")) {
      Into.addFile(Argument);
    } else if (Argument == "-Xclang" && Rest.size() >= 3 &&
               Rest[0] == "-include" && Rest[1] == "-Xclang") {
      // How CMake names a precompiled header's source to Clang.
      Rest = Rest.drop_front(2);
      readPreprocessorOption("-include", Rest, Into);
    } else if (llvm::is_contained(IgnoredWithValue, Argument)) {
      Into.IgnoresOrder |= takesMore(Argument.drop_front());
      Rest = Rest.drop_front(Rest.empty() ? 0 : 1);
    } else if (Argument == "-c" || Argument == "-fsyntax-only") {
      if (Into.Does != Action::Ignore)
        Into.Does = Action::Compile;
    } else if (llvm::is_contained<StringRef>({"-E", "-S", "-M", "-MM"},
                                             Argument)) {
      Into.Does = Action::Ignore;
    } else if (Argument.consume_front("-std=") ||
               Argument.consume_front("--std=")) {
      Into.Common.Standard = Argument.str();
    } else if (Argument == "-fopenmp" || Argument.starts_with("-fopenmp=")) {
      // The code that the macro guards matters; the pragmas are not parsed.
      Into.Common.Flags.emplace_back("-D_OPENMP=201511");
    } else if (isLanguageFlag(Argument)) {
      Into.Common.Flags.push_back(Argument.str());
    } else if (Argument.consume_front("-Wp,")) {
      for (StringRef Word : llvm::split(Argument, ',')) {
        ArrayRef<std::string> NoValue;
        if (Word.size() > 2)
          readPreprocessorOption(Word, NoValue, Into);
      }
    } else if (Argument.starts_with("-Wl,") || Argument == "-Xlinker") {
      // A value may come in the next -Wl, or -Xlinker.
      std::vector<std::string> Words;
      auto Take = [&](StringRef Next) {
        if (Next.consume_front("-Wl,"))
          for (StringRef Word : llvm::split(Next, ','))
            Words.push_back(Word.str());
        else if (!Rest.empty())
          Words.push_back(Rest.consume_front());
      };
      Take(Argument);
      while (!Rest.empty() &&
             (Rest[0].starts_with("-Wl,") || Rest[0] == "-Xlinker"))
        Take(Rest.consume_front());
      size_t Before = Into.Inputs.size();
      readLinkerOptions(Words, Into);
      for (Invocation::Input &In : llvm::drop_begin(Into.Inputs, Before))
        In.IsLinkerOption = true;
    } else if (readPreprocessorOption(Argument, Rest, Into) ||
               readClangCudaOption(Argument, Into) ||
               readEmissionOption(Argument, Into) ||
               readLinkOption(Argument, Rest, Into)) {
      continue;
    } else if (auto Output = takeValue("-o", Argument, Rest)) {
      Into.Output = Output->str();
    } else if (auto Lang = takeValue("-x", Argument, Rest)) {
      Into.forceLanguage(*Lang);
      if (Lang->ends_with("-header") || Lang->starts_with("assembler"))
        Into.Does = Action::Ignore;
    }
  }
  return Error::success();
}

void readLinkerOptions(ArrayRef<std::string> Arguments, Invocation &Into) {
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    StringRef Option = Argument.ltrim('-');
    auto IsOneOf = [&](std::initializer_list<StringRef> Names) {
      return Argument != Option && llvm::is_contained(Names, Option);
    };
    Into.BindsOwnSymbols |= Option.starts_with("Bsymbolic") ||
                            Option.starts_with("version-script") ||
                            Option.starts_with("exclude-libs") ||
                            Option.starts_with("dynamic-list");
    if (IsOneOf({"whole-archive", "no-whole-archive"}))
      Into.InWholeArchive = Option == "whole-archive";
    else if (IsOneOf({"Bstatic", "Bdynamic"}))
      Into.InStatic = Option == "Bstatic";
    else if (IsOneOf({"start-group", "("}))
      Into.Group = ++Into.GroupCount;
    else if (IsOneOf({"end-group", ")"}))
      Into.Group = 0;
    else if (IsOneOf({"gc-sections", "no-gc-sections"}))
      Into.DropsUnusedCode = Option == "gc-sections";
    else if (Argument != Option && takesMore(Option))
      Into.IgnoresOrder = true;
    else if (auto Folder = takeValue("--library-path", Argument, Arguments))
      Into.LibraryDirs.push_back(resolvePath(Into.Directory, *Folder));
    else if (auto Library = takeValue("--library", Argument, Arguments))
      Into.addLibrary(*Library);
    else if (IsOneOf({"push-state"}))
      Into.SavedStates.emplace_back(Into.InWholeArchive, Into.InStatic);
    else if (IsOneOf({"pop-state"}) && !Into.SavedStates.empty())
      std::tie(Into.InWholeArchive, Into.InStatic) =
          Into.SavedStates.pop_back_val();
    else if (IsOneOf({"export-dynamic", "E"}) ||
             Option.starts_with("dynamic-list"))
      Into.ExportsSymbols = true;
    else if (IsOneOf({"o"}) && !Arguments.empty())
      Into.Output = Arguments.consume_front();
    else if (IsOneOf({"soname", "h", "exclude-libs"}) && !Arguments.empty())
      Arguments.consume_front();
    else if (Argument != Option)
      readLinkOption(Argument, Arguments, Into);
    else if (isBinary(Argument))
      Into.addFile(Argument);
  }
}

Error readArchiverOptions(ArrayRef<std::string> Arguments, Invocation &Into) {
  auto Expanded = expandOptionsFiles(Arguments, Into.Directory);
  if (!Expanded)
    return Expanded.takeError();
  Into.Does = Action::Ignore;
  std::string Operation;
  for (StringRef Argument : *Expanded) {
    if (Argument.starts_with("--"))
      continue;
    if (Operation.empty() || Argument.starts_with("-"))
      Operation += Argument;
    else if (Into.Output.empty())
      Into.Output = Argument.str();
    else
      Into.addFile(Argument);
  }
  if (Operation.find_first_of("rq") != std::string::npos)
    Into.Does = Action::Archive;
  Into.Appends = true;
  return Error::success();
}

} // namespace culint
