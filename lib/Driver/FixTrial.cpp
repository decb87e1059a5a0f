#include "Driver/FixTrial.h"

#include "Facts/Encoding.h"
#include "Fixes/EditSet.h"
#include "Fixes/Lines.h"
#include "Frontend/RawTokens.h"

#include <set>

namespace culint {
namespace {

struct Candidate {
  Finding *Of;
  /// Those that read a file that it edits, and that parse without it.
  std::vector<UnitId> Units;
};

/// Where the edits of several fixes lie once they are all made.
class EditedFiles {
public:
  /// Returns whether the files are still what the edits are for.
  bool apply(const EditSet &Edits, const FileSystem &Disk,
             StringMap<std::string> &Overlays) {
    for (const auto &[File, Each] : Edits.byFile()) {
      auto Old = Disk->getBufferForFile(File.str());
      std::vector<std::pair<size_t, size_t>> Offsets;
      std::string &New = Overlays[File.str()];
      if (!Old ||
          llvm::errorToBool(
              applyEdits((*Old)->getBuffer(), Each, &Offsets).moveInto(New)))
        return false;
      Lines Index(New);
      for (auto [E, Span] : llvm::zip_equal(Each, Offsets))
        Made.push_back(
            {&E, Index.positionOf(Span.first), Index.positionOf(Span.second)});
    }
    return true;
  }

  /// Whether \p Where is in the text that \p F brings in, or only on its lines.
  bool covers(const Fix &F, Location Where, bool ByLine = false) const {
    Position At{Where.Line, Where.Column};
    return llvm::any_of(Made, [&](const Placed &Each) {
      return Each.Of->File == Where.File &&
             (ByLine ? Each.Begin.Line <= At.Line && At.Line <= Each.End.Line
                     : Each.Begin <= At && At < Each.End) &&
             llvm::any_of(F.Edits, [&](const Edit &E) {
               return E.File == Where.File && isSameEdit(E, *Each.Of);
             });
    });
  }

private:
  struct Placed {
    const Edit *Of;
    Position Begin, End;
  };
  std::vector<Placed> Made;
};

bool bringsIn(const Fix &F, Name Word) {
  return llvm::any_of(F.Edits, [&](const Edit &E) {
    return llvm::is_contained(rawTokens(E.Text), Word.str());
  });
}

/// The instances of a template may differ in a Target, and one has the fault.
bool holds(const Meaning &Intended, ArrayRef<const Binding *> Uses) {
  switch (Intended.K) {
  case Meaning::Kind::Library:
    return !Uses.empty() &&
           llvm::all_of(Uses, std::mem_fn(&Binding::IsLibrary));
  case Meaning::Kind::Added:
    return !Uses.empty() && llvm::all_of(Uses, [](const Binding *Use) {
      return Use->DeclaredIn == Use->Where.File;
    });
  case Meaning::Kind::Exactly:
    break;
  }
  return llvm::any_of(
      Uses, [&](const Binding *Use) { return Use->Target == Intended.Target; });
}

bool defines(const UnitFacts &Facts, Name Key) {
  return llvm::any_of(Facts.Views, [&](const View &V) {
    return llvm::any_of(V.Symbols, [&](const auto &S) {
      return S->Key == Key && S->IsDefined;
    });
  });
}

bool meansWhatItShould(const Finding &F, ArrayRef<const UnitFacts *> Parsed,
                       const EditedFiles &Edited) {
  const Fix &Made = *F.AutoFix;
  for (const UnitFacts *Facts : Parsed)
    for (Location Lapse : Facts->Lapses)
      if (Edited.covers(Made, Lapse, /*ByLine=*/true))
        return false;
  for (const Meaning &Intended : F.RequestedFix->Words) {
    SmallVector<const Binding *> Uses;
    for (const UnitFacts *Facts : Parsed)
      for (const Binding &Use : Facts->Bindings)
        if (Use.Word == Intended.Word && Edited.covers(Made, Use.Where))
          Uses.push_back(&Use);
    if (bringsIn(Made, Intended.Word) && !holds(Intended, Uses))
      return false;
  }
  return llvm::all_of(F.RequestedFix->Defines, [&](Name Key) {
    return llvm::any_of(
        Parsed, [&](const UnitFacts *Facts) { return defines(*Facts, Key); });
  });
}

class Trial {
public:
  Trial(const Project &P, const CheckOptions &Options,
        const AnalysedFiles &Files)
      : P(P), Options(Options), Files(Files) {}

  /// Nearly all pass, so they are tried together, and halved only if a unit
  /// breaks.
  void run(std::vector<Candidate> Waiting) {
    while (!Waiting.empty()) {
      EditSet Edits;
      std::vector<Candidate> Batch, Later;
      for (Candidate &Each : Waiting)
        (Edits.add(*Each.Of->AutoFix) ? Batch : Later)
            .push_back(std::move(Each));
      std::vector<Candidate> Suspects = tryTogether(Batch, Edits);
      if (Batch.size() == 1 && !Suspects.empty()) {
        Suspects.front().Of->AutoFix.reset();
      } else if (!Suspects.empty()) {
        auto Middle = Suspects.begin() + std::ssize(Suspects) / 2;
        run({Suspects.begin(), Middle});
        run({Middle, Suspects.end()});
      }
      Waiting = std::move(Later);
    }
  }

private:
  /// Returns those of which a unit no longer parses.
  std::vector<Candidate> tryTogether(ArrayRef<Candidate> Batch,
                                     const EditSet &Edits) {
    CheckOptions WithEdits = Options;
    WithEdits.OnProgress = nullptr;
    EditedFiles Edited;
    if (!Edited.apply(Edits, Files.Disk, WithEdits.Overlays))
      return Batch;
    std::set<std::string> Words;
    std::map<UnitId, UnitFacts> Parsed;
    for (const Candidate &Each : Batch) {
      for (const Meaning &Intended : Each.Of->RequestedFix->Words)
        Words.insert(Intended.Word.str().str());
      for (UnitId Id : Each.Units)
        Parsed[Id];
    }
    Project Some;
    for (const auto &[Id, Facts] : Parsed)
      Some.Units.emplace_back(P.Units[Id])
          .TrialWords.emplace(Words.begin(), Words.end());
    SymbolPool Symbols;
    for (auto [Each, Bytes] : llvm::zip(Parsed, Files.Gather(Some, WithEdits)))
      Each.second = decode<UnitFacts>(*Bytes, Files.Entries.Paths, &Symbols)
                        .value_or(UnitFacts::notAnalysed(""));

    std::vector<Candidate> Suspects;
    for (const Candidate &Each : Batch) {
      SmallVector<const UnitFacts *> Own;
      for (UnitId Id : Each.Units)
        Own.push_back(&Parsed[Id]);
      if (llvm::any_of(Own, [](const UnitFacts *Facts) {
            return Facts->Analysed != Coverage::Full;
          }))
        Suspects.push_back(Each);
      else if (!meansWhatItShould(*Each.Of, Own, Edited))
        Each.Of->AutoFix.reset();
    }
    return Suspects;
  }

  const Project &P;
  const CheckOptions &Options;
  const AnalysedFiles &Files;
};

} // namespace

void tryFixes(ArrayRef<Finding *> Findings, const Project &P,
              const CheckOptions &Options, const AnalysedFiles &Files,
              ArrayRef<IncompleteUnit> Incomplete) {
  llvm::StringSet<> Broken;
  for (const IncompleteUnit &Each : Incomplete)
    Broken.insert(Each.Source);
  std::map<uint64_t, std::vector<UnitId>> Readers;
  auto ReadersOf = [&](const Edit &E) -> ArrayRef<UnitId> {
    auto [It, IsNew] = Readers.try_emplace(E.Stamp);
    // Whoever gives the facts has no time for a parse.
    if (IsNew && Options.GivenFacts.empty())
      for (auto [Id, U] : llvm::enumerate(P.Units))
        if (mayRead(U, E.Stamp, Options, Files.Entries))
          It->second.push_back(Id);
    return It->second;
  };

  std::vector<Candidate> Candidates;
  for (Finding *F : Findings) {
    if (!F->AutoFix)
      continue;
    std::set<UnitId> Units;
    for (const Edit &E : F->AutoFix->Edits)
      for (UnitId Id : ReadersOf(E))
        if (Broken.contains(P.Units[Id].Source))
          F->AutoFix->IsSafe = false;
        else
          Units.insert(Id);
    // Units that are left out may include an edited header too.
    F->AutoFix->IsSafe &=
        !Units.empty() &&
        (!P.IsPartial || llvm::all_of(F->AutoFix->Edits, [&](const Edit &E) {
          return P.Units[*Units.begin()].Source == E.File.str();
        }));
    if (!Units.empty())
      Candidates.push_back({F, {Units.begin(), Units.end()}});
    else if (F->RequestedFix->Changes.size() > 1 ||
             !F->RequestedFix->Defines.empty())
      F->AutoFix.reset();
  }
  Trial(P, Options, Files).run(std::move(Candidates));
}

} // namespace culint
