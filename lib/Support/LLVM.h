// The LLVM vocabulary types that all of culint uses unqualified.

#ifndef CULINT_SUPPORT_LLVM_H
#define CULINT_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace culint {

using llvm::ArrayRef;
using llvm::DenseMap;
using llvm::DenseSet;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
using llvm::function_ref;
using llvm::raw_ostream;
using llvm::SmallString;
using llvm::SmallVector;
using llvm::StringLiteral;
using llvm::StringMap;
using llvm::StringRef;
using llvm::Twine;

} // namespace culint

#endif
