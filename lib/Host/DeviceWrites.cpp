#include "Host/DeviceWrites.h"

namespace culint {

static constexpr size_t MaxWritesPerRegion = 16;

void DeviceWrites::add(const Launch *Run, const Region &To, const Span &Bits,
                       function_ref<void(Write &)> Describe) {
  std::vector<Write> &Known = All[{Run, &To}];
  if (Known.size() < MaxWritesPerRegion &&
      llvm::none_of(Known, [&](const Write &W) { return W.Bits.covers(Bits); }))
    Describe(Known.emplace_back(Write{Bits}));
}

const DeviceWrites::Write *DeviceWrites::findFirst(const Launch *Run,
                                                   const Value &Address,
                                                   const Span &Bits) const {
  for (const Value &Option : Address.options())
    if (auto It = All.find({Run, Option.target()}); It != All.end())
      for (const Write &W : It->second)
        if (W.Bits.mayOverlap(Bits))
          return &W;
  return nullptr;
}

} // namespace culint
