#include "Program/Handles.h"

namespace culint {

QueueSet Handles::add(const Object &Handle) {
  QueueSet &Own = Queues[&Handle];
  if (Own == 0)
    Own = std::exchange(Next, Next << 1);
  return Own;
}

void Handles::addStream(const Object &Handle, bool IsNonBlocking) {
  (IsNonBlocking ? NonBlocking : Blocking) |= add(Handle);
}

std::optional<QueueSet> Handles::queuesOf(const Value &Handle) const {
  QueueSet All = 0;
  if (!Handle.ifAlways([&](const Value &Option) {
        QueueSet Own =
            Option.is(Value::Kind::Address) ? Queues.lookup(Option.Target) : 0;
        All |= Own;
        return Own != 0;
      }))
    return std::nullopt;
  return All;
}

Stream Handles::stream(const Value &Handle) const {
  if (Handle.isNull() || Handle.asInteger() == Legacy)
    return {Stream::Kind::Legacy, LegacyQueue};
  if (Handle.asInteger() == PerThread)
    return {Stream::Kind::PerThread, PerThreadQueue};
  std::optional<QueueSet> Own = queuesOf(Handle);
  if (!Own)
    return {};
  return {(*Own & Blocking) != 0 ? Stream::Kind::Blocking
                                 : Stream::Kind::NonBlocking,
          *Own, llvm::any_of(Handle.options(), std::mem_fn(&Value::isNull)),
          Handle.ifAlways(std::mem_fn(&Value::isPointer))->Trace};
}

} // namespace culint
