// The options of `culint check`, `culint setup-py` and `culint reproduce`.

include "llvm/Option/OptParser.td"

def Build : OptionGroup<"build">, HelpText<"What to check">;
def Choice : OptionGroup<"choice">, HelpText<"How to check">;
def Triage : OptionGroup<"triage">, HelpText<"What to report">;
def Report : OptionGroup<"report">, HelpText<"How to report">;
def Fixing : OptionGroup<"fixing">, HelpText<"Fixes">;
def Speed : OptionGroup<"speed">, HelpText<"Cache and speed">;
def Setup : OptionGroup<"setup">, HelpText<"How to run setup.py">;
def Reproducing : OptionGroup<"reproducing">, HelpText<"Where to write">;

// `--name VALUE` and `--name=VALUE`.
multiclass Valued<string name, string value, OptionGroup group, string help> {
  def NAME : Separate<["--"], name>,
             MetaVarName<value>, Group<group>, HelpText<help>;
  def NAME # _eq : Joined<["--"], name # "=">, Alias<!cast<Separate>(NAME)>;
}

def build_path : JoinedOrSeparate<["-"], "p">,
  MetaVarName<"BUILD_DIR">, Group<Build>,
  HelpText<"A configured build, or a compile_commands.json">;
defm commands : Valued<"commands", "FILE", Build,
  "Shell commands, as 'make -nB' prints; - is stdin">;
defm target : Valued<"target", "NAME", Build,
  "Only this target and what it links; repeatable; * for all">;
defm cuda_path : Valued<"cuda-path", "DIR", Build,
  "Use this CUDA Toolkit, whatever the build names">;
def nvcc_flags : Option<["--"], "", KIND_REMAINING_ARGS>;

defm python : Valued<"python", "PROGRAM", Setup,
  "Run it with this Python (default: python3 on PATH)">;
defm save_commands : Valued<"save-commands", "FILE", Setup,
  "Also write the commands, for --commands and editors">;

defm out : Valued<"out", "DIR", Reproducing,
  "A new folder for the reproducers (default: repro)">;

defm config : Valued<"config", "FILE", Choice,
  "Read these settings, not the project's .culint.yaml">;
defm enable : Valued<"enable", "RULE,...", Choice,
  "Also run these rules, or all">;
defm disable : Valued<"disable", "RULE,...", Choice,
  "Do not run these rules">;
def jobs : JoinedOrSeparate<["-"], "j">, MetaVarName<"N">, Group<Choice>,
  HelpText<"Analyse N units at a time (default: one per core)">;
defm unit_timeout : Valued<"unit-timeout", "SECONDS", Choice,
  "Give up on a unit after this long (default: 300)">;
defm unit_memory : Valued<"unit-memory", "MIB", Choice,
  "Give up on a unit that needs more (default: 8192)">;
def confirm : Flag<["--"], "confirm">, Group<Choice>,
  HelpText<"Build and run the probes of the patterns found">;

defm baseline : Valued<"baseline", "FILE", Triage,
  "Do not report the findings that this file holds">;
defm write_baseline : Valued<"write-baseline", "FILE", Triage,
  "Accept today's findings, by writing them to this file">;
def no_baseline : Flag<["--"], "no-baseline">, Group<Triage>,
  HelpText<"Also report what the settings' baseline holds">;
defm only : Valued<"only", "PATH", Triage,
  "Only findings that touch this file or folder; repeatable">;
defm since : Valued<"since", "REV", Triage,
  "Only findings that are new or touched since this commit">;

defm format : Valued<"format", "FORMAT", Report,
  "text (default), json, sarif, github, gitlab or html">;
defm output : Valued<"output", "FILE", Report,
  "Write the findings here, not to standard output">;
defm report : Valued<"report", "FORMAT=FILE", Report,
  "Also write this file; repeatable">;
def omit_suppressed : Flag<["--"], "omit-suppressed">, Group<Report>,
  HelpText<"Leave suppressed findings out of SARIF and HTML">;
defm color : Valued<"color", "WHEN", Report,
  "auto (default), always or never">;
def coverage : Flag<["--"], "coverage">, Group<Report>,
  HelpText<"Say which checks stayed unknown, and why">;
def allow_incomplete : Flag<["--"], "allow-incomplete">, Group<Report>,
  HelpText<"Do not fail because a unit is not fully analysed">;

def fix : Flag<["--"], "fix">, Group<Fixing>,
  HelpText<"Make the safe fixes, and report what is left">;
def diff : Flag<["--"], "diff">, Group<Fixing>,
  HelpText<"Print them as a diff, and change no file">;
def unsafe_fixes : Flag<["--"], "unsafe-fixes">, Group<Fixing>,
  HelpText<"Also those that guess what was meant">;

defm cache_dir : Valued<"cache-dir", "DIR", Speed,
  "Keep the cache here (default: $XDG_CACHE_HOME/culint)">;
defm cache_size : Valued<"cache-size", "MIB", Speed,
  "Keep the cache below this size (default: 2048)">;
def no_cache : Flag<["--"], "no-cache">, Group<Speed>,
  HelpText<"Neither read nor write a cache">;
defm shard : Valued<"shard", "K/N", Speed,
  "Only analyse part K of N, into the cache">;
def no_shortcuts : Flag<["--"], "no-shortcuts">, Group<Speed>,
  HelpText<"Parse all of every header, for every architecture">;
def timings : Flag<["--"], "timings">, Group<Speed>,
  HelpText<"Say where the time went">;

def verbose : Flag<["--"], "verbose">, Group<Report>,
  HelpText<"Show the flags that each unit is read with">;

defm print_ir : Valued<"print-ir", "NAME", Report,
  "Show the IR of each function whose name contains this">;

def help : Flag<["--"], "help">;
def : Flag<["-"], "h">, Alias<help>;
