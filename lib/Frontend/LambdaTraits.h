// nvcc's traits for extended lambdas, such as
// `__nv_is_extended_device_lambda_closure_type(F)`. No C++ can see whether a
// lambda is marked `__device__`, so the prelude leaves that to be filled in.

#ifndef CULINT_FRONTEND_LAMBDATRAITS_H
#define CULINT_FRONTEND_LAMBDATRAITS_H

namespace clang {
class TagDecl;
} // namespace clang

namespace culint {

/// Does so if \p Defined is a new instance of the prelude's `__culint_lambda`.
void fillInLambdaTraits(clang::TagDecl &Defined);

} // namespace culint

#endif
