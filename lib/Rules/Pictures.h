// Takes down the numbers of a witness, for a report to draw.

#ifndef CULINT_RULES_PICTURES_H
#define CULINT_RULES_PICTURES_H

#include "Rules/AccessWording.h"
#include "Rules/WitnessPicture.h"

namespace culint {

struct KernelSummary;
struct LaunchWitness;
struct Race;

/// An access that leaves its extent, in terms.
struct Overrun {
  Value Pointer;
  StringRef Verb;
  const Term *Offset, *Extent;
  /// Null for one element.
  const Term *Length = nullptr;
  WitnessPicture::Space In = WitnessPicture::Space::Buffer;
};

// Each gives nothing if the witness has too few numbers for a picture.

/// By a thread of \p Run that comes by \p Path; with no launch, by the host.
std::optional<WitnessPicture> pictureOverrun(const Overrun &Made,
                                             const Launch *Run,
                                             PathCondition Path,
                                             TermValues ValueOf);

/// Each block of \p Run takes \p Share of the \p Wanted elements along \p Axis.
std::optional<WitnessPicture>
pictureShortGrid(const Launch &Run, size_t Axis, const Value &Pointer,
                 const Term *Wanted, const Term *Share, TermValues ValueOf);

std::optional<WitnessPicture> pictureRace(const KernelSummary &Kernel,
                                          const Race &Pair);

/// The witness's one thread is \p Past bytes beyond a multiple of \p Alignment.
std::optional<WitnessPicture> pictureMisaligned(const KernelSummary &Kernel,
                                                const LaunchWitness &Witness,
                                                int64_t Alignment,
                                                int64_t Past);

} // namespace culint

#endif
