#include "Models/Tensors.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {

static void addModels(const OwnTensor &Own, StringRef Type, std::string &Into) {
  auto Add = [&](StringRef Member, StringRef Details) {
    if (!Member.starts_with("operator"))
      Member.consume_back("()");
    if (!Member.empty())
      Into += formatv("  - {{name: '{0}::{1}', {2}}\n", Type, Member, Details);
  };
  Add(Own.Data, "arity: 1, params: [this], effects: class-data");
  Add(Own.Sizes, "arity: 2, params: [this, axis], effects: tensor-size");
  Add(Own.Count, "arity: 1, params: [this], effects: tensor-count");
  Add(Own.Element, "params: [this, i0, i1, i2, i3], effects: class-element");
  StringRef Constructor = Type.substr(Type.rfind(':') + 1);
  for (StringRef Member : {Constructor, StringRef("operator=")})
    Add(Member, "arity: 2, shapes: '?t', params: [this, other], "
                "effects: tensor-share");
  for (StringRef Label : {"r", "s"})
    Add(Constructor,
        formatv(
            "shapes: '?{0}i', params: [this, label, n0, n1, "
            "n2, n3, n4], effects: [{{let: 2, as: first_size}, class-create]",
            Label)
            .str());
  Add(Constructor, "shapes: '?i', params: [this, n0, n1, n2, n3, n4], "
                   "effects: [{let: 1, as: first_size}, class-create]");
  Add("~", "effects: []");
  // Its own code would take the descriptor for what the class really has there.
  for (StringRef Member : {Constructor, StringRef("operator=")})
    Add(Member, "params: [this], effects: class-replace");
  Add("*", "params: [this], effects: class-other");
}

std::string modelsOfTensors(ArrayRef<OwnTensor> Tensors) {
  std::string All;
  for (const OwnTensor &Each : Tensors)
    for (const std::string &Type : Each.Types)
      if (Each.hasMethods())
        addModels(Each, Type, All);
  return All;
}

} // namespace culint
