# cuBLAS. A handle's first word is its stream, and its second is its pointer mode.
version: 1

steps:
  blas: [{settle: int(handle + 8), value: 2, as: mode}]
  blas-submit: [{submit: load(handle)}]

models:
  - {name: cublasCreate, params: [handle], effects: [{wait: all}, {create: all, owned: true, as: new}, {store: handle, value: new}]}
  - {name: cublasDestroy, params: [handle], effects: [{wait: all}, {destroy: handle}]}
  - {name: cublasSetStream, params: [handle, streamId], effects: [{store: handle, value: streamId}]}
  - {name: cublasSetPointerMode, params: [handle, mode], effects: [{store: handle + 8, value: mode, bytes: 4}]}

  - name: "cublas{S,D,C,Z}axpy"
    params: [handle, n, alpha, x, incx, y, incy]
    effects:
      - blas
      - {input: alpha, on-device: mode}
      - {input: x, elements: "vector(n, incx)"}
      - {in-out: y, elements: "vector(n, incy)"}
      - blas-submit
  - name: "cublas{S,D,C,Z,H}gemm"
    params: [handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc]
    effects:
      - blas
      - {input: alpha, on-device: mode}
      - {input: beta, on-device: mode}
      - {input: A, elements: "choose(transa, matrix(k, m, lda), matrix(m, k, lda))"}
      - {input: B, elements: "choose(transb, matrix(n, k, ldb), matrix(k, n, ldb))"}
      - {in-out: C, elements: "matrix(m, n, ldc)", times: beta}
      - blas-submit
