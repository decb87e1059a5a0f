#include "Report/Report.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include <sys/resource.h>

namespace culint {

void writeTimings(raw_ostream &OS, Costs Spent) {
  auto Row = [&](double Seconds, const Twine &What) {
    OS << formatv("{0,9:f3}  {1}\n", Seconds, printable(What.str()));
  };
  double Parsing = 0;
  for (const auto &[Seconds, Source] : Spent.Parsing)
    Parsing += Seconds;
  OS << "culint: CPU seconds\n";
  Row(Spent.ReadingBuild, "reading the build");
  Row(Spent.Cache,
      "reading the cache (" + countOf(Spent.CachedUnits, "unit") + " found)");
  Row(Spent.Survey, "surveying includes");
  Row(Spent.Precompiling,
      "precompiling (" + Twine(Spent.Prefixes) + " in use)");
  Row(Parsing, "parsing (" + countOf(Spent.Parsing.size(), "unit") + ")");
  llvm::sort(Spent.Parsing, std::greater());
  for (const auto &[Seconds, Source] : ArrayRef(Spent.Parsing).take_front(10))
    Row(Seconds, "  " + displayPath(Source));
  Row(Spent.Rules, "linking and rules (value flow in " +
                       countOf(Spent.FollowedPrograms, "program") + ")");

  rusage Own{};
  getrusage(RUSAGE_SELF, &Own);
  OS << formatv("culint: peak memory {0} MiB, and {1} MiB in a worker\n",
                Own.ru_maxrss >> 10, Spent.LargestWorker >> 20);
}

} // namespace culint
