#include "Probe/SanitizerReport.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace culint::probe {

std::vector<SanitizerReport> readSanitizerReports(StringRef Output) {
  std::vector<SanitizerReport> All;
  for (StringRef Line : llvm::split(Output, '\n')) {
    if (!Line.consume_front("========= "))
      continue;
    if (!Line.starts_with(" ")) {
      StringRef Title = Line;
      if (!Title.consume_front("Error: "))
        Title.consume_front("Warning: ");
      // What follows is an address, which differs from run to run.
      All.push_back({Title.split(" at ").first.split(" (error").first.rtrim()});
    }
    // As in "at scale(float *)+0x70 in src/scale.cu:3", or "Host Frame: main in
    // main.cu:9 [0x8f1c] in app".
    for (StringRef Part : llvm::drop_begin(llvm::split(Line, " in "))) {
      auto [File, Number] = Part.split(" [").first.rtrim().rsplit(':');
      if (unsigned Own = 0; !All.empty() && llvm::to_integer(Number, Own, 10))
        All.back().Places.push_back({File, Own});
    }
  }
  llvm::erase_if(
      All, [](const SanitizerReport &Each) { return Each.Places.empty(); });
  return All;
}

} // namespace culint::probe
