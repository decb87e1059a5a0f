#include "Frontend/Frontend.h"

#include "Frontend/Parse.h"
#include "Frontend/SourceFiles.h"
#include "Support/Text.h"

#include "clang/Basic/Stack.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace culint {
namespace {

class ViewCollector {
public:
  ViewCollector(const Unit &U, FileSystem Files, const Shortcuts &Allowed)
      : U(U), Files(std::move(Files)), Allowed(Allowed) {}

  UnitFacts collect() && {
    ParsedView Host = parse(std::nullopt);
    Facts = std::move(Host.Facts);
    if (Facts.Analysed == Coverage::None || !U.isCuda() || !Host.DependsOnSide)
      return std::move(Facts);

    // Conditionals that are reached only on the device may tell archs apart.
    ParsedView Newest = parse(U.Archs.back());
    addDeviceView(Facts, std::move(Newest.Facts));
    if (!Allowed.SparesWork)
      for (GpuArch Arch : llvm::drop_begin(llvm::reverse(U.Archs))) {
        ParsedView Other = parse(Arch);
        addDeviceView(Facts, std::move(Other.Facts));
      }
    else if (!Newest.Active.empty())
      coverOtherArchs(std::move(Newest.Active), std::move(Newest.Unused));
    return std::move(Facts);
  }

private:
  ParsedView parse(std::optional<GpuArch> Arch) {
    ViewSpec Spec{Arch, IsOld, Allowed.SparesWork, {}};
    if (Allowed.PrefixFor && !IsOld)
      Spec.Prefix = Allowed.PrefixFor(Arch);
    if (!Spec.Prefix.File.empty()) {
      // Errors are reported only from the files in their own order.
      if (ParsedView Fast = parseView(U, Spec, Files);
          Fast.Facts.Analysed == Coverage::Full)
        return Fast;
      Spec.Prefix = {};
    }
    ParsedView View = parseView(U, Spec, Files);
    if (!View.LooksOld || IsOld || !U.isCuda())
      return View;
    Spec.ForOldCode = true;
    ParsedView Retry = parseView(U, Spec, Files);
    IsOld = Retry.ErrorCount < View.ErrorCount;
    return IsOld ? std::move(Retry) : std::move(View);
  }

  /// Adds views until each line that some architecture compiles is in one, and
  /// each wait that some leaves out is missing from one. The functions that
  /// nothing uses do not count.
  void coverOtherArchs(std::vector<ArchLines> Pending, LineSets Unused) {
    auto CountNew = [&](const ArchLines &Own) {
      size_t Count = 0;
      for (const LineSets *Each : {&Own.Compiled, &Own.SkippedWaits})
        for (auto [File, Lines] : *Each)
          Count += Lines.reset(Unused[File]).count();
      return Count;
    };
    size_t Chosen = Pending.size() - 1;
    while (Facts.Analysed == Coverage::Full) {
      ArchLines Covered = Pending[Chosen];
      for (ArchLines &Own : Pending)
        for (auto Part : {&ArchLines::Compiled, &ArchLines::SkippedWaits})
          for (auto &[File, Lines] : Own.*Part)
            Lines.reset((Covered.*Part)[File]);
      auto Gains = llvm::map_to_vector(Pending, CountNew);
      Chosen = llvm::max_element(Gains) - Gains.begin();
      if (Gains[Chosen] == 0)
        return;
      ParsedView Next = parse(U.Archs[Chosen]);
      addDeviceView(Facts, std::move(Next.Facts));
      for (auto &[File, Lines] : Unused)
        Lines &= Next.Unused[File];
    }
  }

  const Unit &U;
  FileSystem Files;
  const Shortcuts &Allowed;
  UnitFacts Facts;
  bool IsOld = false;
};

} // namespace

void addDeviceView(UnitFacts &Facts, UnitFacts Device) {
  // The host's view still counts for something.
  if (Device.Analysed != Coverage::Full && Facts.Analysed == Coverage::Full) {
    Facts.Analysed = Coverage::InPart;
    Facts.Problem = Device.Problem;
    Facts.ProblemAt = Device.ProblemAt;
    Facts.ProblemDetails = Device.ProblemDetails;
  }
  for (Name Function : Device.LostFunctions)
    if (!llvm::is_contained(Facts.LostFunctions, Function))
      Facts.LostFunctions.push_back(Function);
  llvm::append_range(Facts.Nolints, Device.Nolints);
  llvm::append_range(Facts.OwnUsed, Device.OwnUsed);
  llvm::append_range(Facts.Bindings, Device.Bindings);
  llvm::append_range(Facts.Lapses, Device.Lapses);
  llvm::move(Device.Views, std::back_inserter(Facts.Views));
}

UnitFacts extractFacts(const Unit &U, const FileSystem &Disk,
                       const Shortcuts &Allowed) {
  clang::noteBottomOfStack();
  FileSystem Files = filesFor(U, Disk);
  auto Source = Disk->getBufferForFile(U.Source);
  if (!Source)
    return UnitFacts::notAnalysed("cannot read the source: " +
                                  Source.getError().message());
  if (StringRef Text = (*Source)->getBuffer();
      llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return UnitFacts::notAnalysed(SavedAsUtf16.str());
  return ViewCollector(U, Files, Allowed).collect();
}

} // namespace culint
