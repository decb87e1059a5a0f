#include "Settings/FlowStyle.h"

#include "Support/LLVM.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {

namespace {

namespace yaml = llvm::yaml;

struct FlowWriter {
  void write(yaml::Node *N) {
    if (!N)
      return;
    if (llvm::SMLoc At = N->getSourceRange().Start;
        At.isValid() && !llvm::isa<yaml::NullNode>(N))
      for (unsigned Own = Sources.FindLineNumber(At); Line < Own; ++Line)
        Text += "\n ";
    llvm::ListSeparator Comma;
    SmallString<64> Storage;
    if (auto *Map = llvm::dyn_cast<yaml::MappingNode>(N)) {
      Text += '{';
      for (yaml::KeyValueNode &Each : *Map) {
        Text += StringRef(Comma);
        write(Each.getKey());
        Text += ": ";
        write(Each.getValue());
      }
      Text += '}';
    } else if (auto *List = llvm::dyn_cast<yaml::SequenceNode>(N)) {
      Text += '[';
      for (yaml::Node &Each : *List) {
        Text += StringRef(Comma);
        write(&Each);
      }
      Text += ']';
    } else if (auto *Scalar = llvm::dyn_cast<yaml::ScalarNode>(N)) {
      Text += '"' + yaml::escape(Scalar->getValue(Storage)) + '"';
    } else if (auto *Block = llvm::dyn_cast<yaml::BlockScalarNode>(N)) {
      Text += '"' + yaml::escape(Block->getValue().trim()) + '"';
    } else {
      Text += "[]";
    }
  }

  const llvm::SourceMgr &Sources;
  std::string Text;
  unsigned Line = 1;
};

} // namespace

std::string toFlowStyle(yaml::Node &Root, const llvm::SourceMgr &Sources) {
  FlowWriter Writer{Sources};
  Writer.write(&Root);
  return Writer.Text;
}

} // namespace culint
