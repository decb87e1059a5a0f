#include "Describe.h"
#include "Options.h"

#include "Report/Report.h"

namespace culint {
namespace {

constexpr const char *Description = R"(
culint reads a whole CUDA project from its existing build, and finds what nvcc
lets through or reports only as a mangled name at link time. It needs the CUDA
Toolkit's headers, but no GPU. The project must be configured but need not be
compiled. Only setup-py runs anything that the project holds.

Findings go to standard output. Progress and the summary go to standard error.
)";

help::Section rulesSection() {
  help::Section Rules{"Rules", "'culint explain RULE' shows a rule's page."};
  for (const Rule *R : allRules())
    Rules.Entries.push_back(
        {R->Id.str(),
         formatv("{0} ({1}{2})", R->Summary, levelName(R->Severity),
                 R->OnByDefault ? "" : ", opt-in")});
  return Rules;
}

std::vector<help::Section> sections() {
  return {
      rulesSection(),
      {"Environment",
       "",
       {{"CUDA_HOME, CUDA_PATH, CUDA_ROOT",
         "The toolkit, if the build's nvcc is not on this machine"},
        {"NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS",
         "Added to the build's nvcc commands, as nvcc adds them"},
        {"XDG_CACHE_HOME", "Where the cache is; by default, ~/.cache"},
        {"NO_COLOR", "Turns colours off"}}},
      {"Files",
       "",
       {{".culint.yaml", "The project's settings, at or above its sources"}}},
      {"Exit status",
       "",
       {{"0", "Clean"},
        {"1", "Findings"},
        {"2", "Could not check: wrong usage, unreadable input, nothing to "
              "check, or a unit that was not fully analysed"}}},
      {"Examples",
       "",
       {{"culint check -p build", "Check a CMake or Meson build"},
        {"make -nB | culint check --commands -", "Check any other build"},
        {"culint check a.cu b.cpp -- -Iinclude -rdc=true",
         "Check files, with nvcc's flags"}}},
      {"See also", "culint-probe(1), and the manual in share/doc/culint."}};
}

} // namespace

help::Interface describeInterface() {
  return {
      "culint",
      "finds the CUDA faults that nvcc lets through",
      Description,
      {
          {"check", "FILE...",
           "Check a build or files; by default, the build in . or ./build",
           checkOptions()},
          {"setup-py", "FILE...",
           "Check a PyTorch extension, by running its setup.py",
           setupOptions()},
          {"reproduce", "FILE...",
           "Write a program for each finding, which shows it on a GPU",
           reproduceOptions()},
          {"rules", "", "List the rules"},
          {"explain", "RULE", "Show a rule's page"},
          {"lsp", "", "Serve an editor, as a language server", lspOptions()},
          {"--help", "", "Show the commands and options"},
          {"--version", "", "Show the version"},
      },
      optionChoices(),
      sections()};
}

} // namespace culint
