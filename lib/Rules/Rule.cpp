#include "Rules/Rule.h"

#include "Support/Error.h"
#include "Support/Text.h"

namespace culint {

#define RULE(NAME) extern const Rule NAME;
#include "Rules/Rules.def"

ArrayRef<const Rule *> allRules() {
  static const Rule *const All[] = {
#define RULE(NAME) &(NAME),
#include "Rules/Rules.def"
  };
  return All;
}

Expected<const Rule *> findRule(StringRef Id) {
  std::vector<StringRef> Known;
  for (const Rule *R : allRules()) {
    if (R->Id == Id)
      return R;
    Known.push_back(R->Id);
  }
  return makeError("unknown rule '" + Id + "'; did you mean '" +
                   nearestName(Id, Known) + "'?");
}

} // namespace culint
