// Prints a build's units as JSON, with the flags that other tools need for
// them, so that the benchmark gives each tool the same work.

#include "Build/Load.h"
#include "Frontend/Dialect.h"

#include "llvm/Support/JSON.h"

using namespace culint;
namespace json = llvm::json;

static json::Value describe(const Unit &U) {
  GpuArch Newest = U.isCuda() ? U.Archs.back() : GpuArch();
  return json::Object{
      {"source", U.Source},
      {"cuda", U.isCuda()},
      {"c", U.Lang == Language::C},
      {"standard", U.Standard},
      {"arch", std::to_string(Newest.Number) +
                   std::string(Newest.Suffix != 0, Newest.Suffix)},
      {"relocatable", U.Relocatable},
      {"toolkit", U.Cuda.IncludeDir},
      {"flags", U.Flags},
      {"clang", clangArguments(U, {})}};
}

int main(int Count, char **Arguments) {
  if (Count != 2) {
    llvm::errs() << "usage: culint-list-units BUILD_DIR\n";
    return 2;
  }
  Project P = llvm::ExitOnError("culint-list-units: ",
                                2)(loadProject({.BuildPath = Arguments[1]}));
  llvm::outs() << json::Object{
      {"prelude_path", PreludePath},
      {"prelude", preludeText()},
      {"units", json::Array(llvm::map_range(P.Units, describe))}};
}
