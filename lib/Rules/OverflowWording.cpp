#include "Rules/OverflowWording.h"

#include "Host/Witnesses.h"
#include "Rules/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {

StringRef Overflow::pattern() const {
  if (Use.K == IndexUse::Kind::Step)
    return "step";
  if (Of.isNarrowing())
    return "narrowed";
  if (!Of.top().IsOnDevice)
    return "on-host";
  return Of.top().At->isSigned() ? "turns-negative" : "wraps";
}

std::string Overflow::message() const {
  std::string Text =
      Use.K == IndexUse::Kind::Step ? "this step of a 32-bit index"
      : Of.isNarrowing()            ? "this value is narrowed to 32 bits, and"
      : Way.back()->isProduct()     ? "this 32-bit product"
                                    : "this 32-bit index";
  if (Found.K == Breach::Kind::OwnValues)
    return Text + " wraps with the program's own values";
  if (HasChosenGrid)
    return formatv(
        "{0} wraps from a grid of {1} blocks, before it is widened to 64 bits",
        Text, withCommas(ValueOf(Use.Run->Coordinates[3]) + 1));
  Text += " wraps " + describeThreshold(Found);
  // Less comes of strides that are not known to go with the sizes.
  if (Found.Bytes >= Wide{1} << 30)
    Text += ", which is " + describeBytes(Found.Bytes) +
            (Use.Element ? " of " + Use.Element.str().str() : "");
  return Text;
}

void Overflow::explain(Finding &F) const {
  const Derivation &Top = Of.top(), &Cause = *Way.back();
  std::string Who = Top.IsOnDevice && Use.Run && Use.Run->Where
                        ? describeThread(*Use.Run, ValueOf)
                        : "it";
  F.Notes.push_back(
      {{},
       formatv("{0}{1} comes to {2}, and the most that fits is {3}",
               withInputs(describeInputs(Found.Deciding)), Who,
               withCommas(Found.Amount), withCommas(Top.At->Type.max()))});
  if (Use.Where.Line != Cause.Where.Line || Use.Where.File != Cause.Where.File)
    F.Notes.push_back(
        {Use.Where,
         Use.K == IndexUse::Kind::Member
             ? "it counts the elements of the buffer that is allocated here"
         : Use.K == IndexUse::Kind::Size  ? "it is used as a size here"
         : Use.K == IndexUse::Kind::Store ? "it is stored here"
         : Of.IsInAddress                 ? "it is used in this address"
                                          : "it limits this access"});
  if (Use.Run && Use.Run->Where)
    F.Notes.push_back({Use.Run->Where, "kernel " + quoted(Use.Run->Spelling) +
                                           " is launched here"});

  if (F.Witness) {
    F.Witness->Datum = static_cast<int64_t>(Found.Datum.value_or(0));
    F.Witness->MinBytes = static_cast<int64_t>(
        std::max(Found.Bytes, Use.Reach ? ValueOf(Use.Reach) : 0));
    // An unsigned index starts again from zero, where a signed one faults.
    F.Witness->MayNotEnd |=
        Use.K == IndexUse::Kind::Step && !Top.At->isSigned();
  }

  std::string Type = Top.At->isSigned() ? "long long" : "size_t";
  FixRequest Widen{.Title = "compute it in 64 bits"};
  if (Of.isNarrowing()) {
    F.Help.emplace_back("keep it in 64 bits, in each variable and parameter "
                        "that it goes through");
  } else if (Use.K == IndexUse::Kind::Step || !Cause.isProduct()) {
    F.Help.push_back("make the index a '" + Type + "'");
  } else {
    F.Help.push_back("cast the first factor with (" + Type +
                     "), and keep the result in 64 bits");
    Widen.Changes.push_back(
        {.K = Change::Kind::WidenProduct, .At = Cause.Where, .New = Type});
  }
  F.Help.emplace_back("or refuse such sizes before the launch");
  if (Found.K != Breach::Kind::OwnValues)
    F.Help.back() += ", or state the project's 'largest-input' in the settings";

  // What goes on to a launch, or to another file, is narrowed again there.
  bool Stays = Top.IsOnDevice == (Use.K != IndexUse::Kind::Size) &&
               llvm::all_of(Way, [&](const Derivation *Each) {
                 return Each->Where.File == Use.Where.File;
               });
  if (!Stays || Use.K == IndexUse::Kind::Step ||
      Use.K == IndexUse::Kind::Member ||
      (Widen.Changes.empty() && !Of.isNarrowing()))
    return;
  // A size that is computed in the call goes through no variable.
  for (const Derivation *Each : Way)
    if (Use.K != IndexUse::Kind::Size || Of.isNarrowing() ||
        Each->Where.Line != Use.Where.Line)
      Widen.Changes.push_back(
          {.K = Change::Kind::WidenVariable, .At = Each->Where, .New = Type});
  F.RequestedFix = std::move(Widen);
}

} // namespace culint
