# cuBLAS. A handle's first word is its stream, and its second is its pointer mode.
# The legacy API in cublas.h has the same names and no handle, so each routine gives its arity.
version: 1

steps:
  cublas-mode: [{settle: int(handle + 8), value: 2, as: scalars}]
  cublas-alpha: [cublas-mode, {input: alpha, on-device: scalars}]
  cublas-alpha-beta: [cublas-alpha, {input: beta, on-device: scalars}]
  cublas-submit: [{submit: load(handle)}]
  # The `width` in bytes of the cudaDataType `kind`, or 0 if that is not known. The files that sort after this one use
  # it too.
  cublas-width:
    - {let: (kind == 3) + (kind == 8) + (kind == 28) + (kind == 29) + 2 * ((kind == 2) + (kind == 7) + (kind == 14)),
       as: width}
    - {let: width + 4 * ((kind == 0) + (kind == 6) + (kind == 10)) + 8 * ((kind == 1) + (kind == 4)) + 16 * (kind == 5),
       as: width}

  cublas-read-x: [{input: x, elements: "vector(n, incx)"}]
  cublas-read-xy: [cublas-read-x, {input: y, elements: "vector(n, incy)"}]
  cublas-update-x: [{in-out: x, elements: "vector(n, incx)"}]
  cublas-update-xy: [cublas-update-x, {in-out: y, elements: "vector(n, incy)"}]
  cublas-blend-y: [{in-out: y, elements: "vector(n, incy)", times: beta}]
  # The routines on one vector do nothing unless its increment is positive.
  cublas-lone-x: [{let: "(incx > 0) * vector(n, incx)", as: x_span}]
  cublas-square: [{let: "matrix(n, n, lda)", as: a_span}]
  cublas-packed: [{let: "max(n, 0) * (n + 1) / 2", as: ap_span}]
  # The last column of a lower band holds only the diagonal.
  cublas-band: [{input: A, elements: "matrix(1 + (uplo == 1) * k, n, lda)"}]
  cublas-side: [{let: "choose(side, matrix(n, n, lda), matrix(m, m, lda))", as: a_span}]

  cublas-gemv-spans:
    - {let: "matrix(m, n, lda)", as: a_span}
    - {let: "vector(choose(trans, m, n), incx)", as: x_span}
    - {let: "vector(choose(trans, n, m), incy)", as: y_span}
  cublas-gemv:
    - cublas-alpha-beta
    - {input: A, elements: a_span}
    - {input: x, elements: x_span}
    - {in-out: y, elements: y_span, times: beta}
    - cublas-submit
  cublas-gemm-spans:
    - {let: "choose(transa, matrix(k, m, lda), matrix(m, k, lda))", as: a_span}
    - {let: "choose(transb, matrix(n, k, ldb), matrix(k, n, ldb))", as: b_span}
    - {let: "matrix(m, n, ldc)", as: c_span}
  cublas-syrk-spans:
    - {let: "choose(trans, matrix(k, n, lda), matrix(n, k, lda))", as: a_span}
    - {let: "matrix(n, n, ldc)", as: c_span}
  # A batch spans what a matrix would that has one member in each column.
  cublas-strides:
    - {let: "(batchCount > 0) * matrix(a_span, batchCount, strideA)", as: a_span}
    - {let: "(batchCount > 0) * matrix(b_span, batchCount, strideB)", as: b_span}
    - {let: "(batchCount > 0) * matrix(c_span, batchCount, strideC)", as: c_span}
  cublas-blend-c: [{in-out: C, elements: c_span, times: beta}, cublas-submit]
  cublas-gemm: [cublas-alpha-beta, {input: A, elements: a_span}, {input: B, elements: b_span}, cublas-blend-c]
  cublas-gemm-batched:
    - cublas-alpha-beta
    - {input: Aarray, elements: batchCount}
    - {input: Barray, elements: batchCount}
    - {input: Carray, elements: batchCount}
    - {havoc: Carray}
    - cublas-submit

  # The Ex forms name each operand's type. An output of an unknown width counts as written in full.
  cublas-x-bytes:
    - {settle: xType, value: 99, as: kind}
    - cublas-width
    - {let: "vector(n, incx) * width", as: x_bytes}
  cublas-y-bytes:
    - {settle: yType, value: 99, as: kind}
    - cublas-width
    - {let: "vector(n, incy) * width", as: y_bytes}
  cublas-update-x-ex: [cublas-x-bytes, {in-out: x, bytes: x_bytes}, {output: x, if: width == 0}]
  cublas-update-y-ex: [cublas-y-bytes, {in-out: y, bytes: y_bytes}, {output: y, if: width == 0}]
  cublas-result-ex:
    - cublas-mode
    - {settle: resultType, value: 99, as: kind}
    - cublas-width
    - {output: result, bytes: width, on-device: scalars, if: width}
    - {output: result, on-device: scalars, if: width == 0}
    - cublas-submit
  cublas-a-and-c-ex:
    - cublas-alpha-beta
    - {settle: Atype, value: 99, as: kind}
    - cublas-width
    - {input: A, bytes: a_span * width}
    - {settle: Ctype, value: 99, as: kind}
    - cublas-width
    - {in-out: C, bytes: c_span * width, times: beta}
    - {output: C, if: width == 0}
    - cublas-submit
  cublas-gemm-ex:
    - {settle: Btype, value: 99, as: kind}
    - cublas-width
    - {input: B, bytes: b_span * width}
    - cublas-a-and-c-ex

models:
  - name: [cublasCreate, cublasXtCreate]
    params: [handle]
    effects: [{wait: all}, {create: all, owned: true, as: new}, {store: handle, value: new}]
  - {name: [cublasDestroy, cublasXtDestroy], params: [handle], effects: [{wait: all}, {destroy: handle}]}
  - {name: cublasSetStream, params: [handle, streamId], effects: [{store: handle, value: streamId}]}
  - {name: cublasGetStream, params: [handle, streamId], effects: [{store: streamId, value: load(handle)}]}
  - {name: cublasSetPointerMode, params: [handle, mode], effects: [{store: handle + 8, value: mode, bytes: 4}]}
  - {name: cublasGetPointerMode, params: [handle, mode], effects: [{store: mode, value: int(handle + 8), bytes: 4}]}
  # Later calls write through these pointers.
  - {name: cublasSetWorkspace, params: [handle, workspace], effects: [{escape: workspace}]}
  - {name: cublasSetFixedPointEmulationMantissaBitCountPointer, params: [handle], effects: [{escape: rest}]}
  # These have a model so that the handle keeps its stream and its mode.
  - name: ["cublasSet{MathMode,AtomicsMode,SmCountTarget,Emulation*,FixedPointEmulation*}", cublasGetStatus*,
           cublasGetCudartVersion, cublasLoggerConfigure, "cublasXt{DeviceSelect,SetBlockDim,SetCpuRatio}"]
  - name: ["cublasGet{MathMode,AtomicsMode,SmCountTarget,Emulation*,FixedPointEmulation*}", cublasMigrateComputeType]
    params: [handle]
    effects: [{write: rest}]
  - {name: cublasGetVersion, arity: 2, params: [handle, version], effects: [{write: version}]}
  - {name: cublasGetProperty, effects: [{write: rest}]}

  # A vector without gaps is a plain copy, which keeps the pointers of a batch.
  - name: cublasSetVector
    params: [n, elemSize, x, incx, devicePtr, incy]
    effects:
      - {wait: all}
      - {copy: devicePtr, from: x, bytes: n * elemSize, direction: 1, if: incx == 1 and incy == 1}
      - {copy: devicePtr, from: x, bytes: elemSize, rows: n, pitch: incy * elemSize, from-pitch: incx * elemSize,
         direction: 1, pitched: true, if: incx != 1 or incy != 1}
  - name: cublasGetVector
    params: [n, elemSize, x, incx, y, incy]
    effects:
      - {wait: all}
      - {copy: y, from: x, bytes: n * elemSize, direction: 2, if: incx == 1 and incy == 1}
      - {copy: y, from: x, bytes: elemSize, rows: n, pitch: incy * elemSize, from-pitch: incx * elemSize,
         direction: 2, pitched: true, if: incx != 1 or incy != 1}
  - name: cublasSetVectorAsync
    params: [n, elemSize, hostPtr, incx, devicePtr, incy, stream]
    effects:
      - {copy: devicePtr, from: hostPtr, bytes: n * elemSize, direction: 1, stream: stream, if: incx == 1 and incy == 1}
      - {copy: devicePtr, from: hostPtr, bytes: elemSize, rows: n, pitch: incy * elemSize, from-pitch: incx * elemSize,
         direction: 1, stream: stream, pitched: true, if: incx != 1 or incy != 1}
  - name: cublasGetVectorAsync
    params: [n, elemSize, devicePtr, incx, hostPtr, incy, stream]
    effects:
      - {copy: hostPtr, from: devicePtr, bytes: n * elemSize, direction: 2, stream: stream, if: incx == 1 and incy == 1}
      - {copy: hostPtr, from: devicePtr, bytes: elemSize, rows: n, pitch: incy * elemSize, from-pitch: incx * elemSize,
         direction: 2, stream: stream, pitched: true, if: incx != 1 or incy != 1}
  - name: cublasSetMatrix
    params: [rows, cols, elemSize, A, lda, B, ldb]
    effects:
      - {wait: all}
      - {copy: B, from: A, bytes: rows * elemSize, rows: (rows > 0) * cols, pitch: ldb * elemSize,
         from-pitch: lda * elemSize, direction: 1, pitched: true}
  - name: cublasGetMatrix
    params: [rows, cols, elemSize, A, lda, B, ldb]
    effects:
      - {wait: all}
      - {copy: B, from: A, bytes: rows * elemSize, rows: (rows > 0) * cols, pitch: ldb * elemSize,
         from-pitch: lda * elemSize, direction: 2, pitched: true}
  - name: cublasSetMatrixAsync
    params: [rows, cols, elemSize, A, lda, B, ldb, stream]
    effects:
      - {copy: B, from: A, bytes: rows * elemSize, rows: (rows > 0) * cols, pitch: ldb * elemSize,
         from-pitch: lda * elemSize, direction: 1, stream: stream, pitched: true}
  - name: cublasGetMatrixAsync
    params: [rows, cols, elemSize, A, lda, B, ldb, stream]
    effects:
      - {copy: B, from: A, bytes: rows * elemSize, rows: (rows > 0) * cols, pitch: ldb * elemSize,
         from-pitch: lda * elemSize, direction: 2, stream: stream, pitched: true}

  # Level 1.
  - name: ["cublas{S,D,Sc,Dz}{nrm2,asum}", "cublasI{s,d,c,z}{amax,amin}"]
    arity: 5
    params: [handle, n, x, incx, result]
    effects:
      - cublas-mode
      - cublas-lone-x
      - {input: x, elements: x_span}
      - {output: result, elements: 1, on-device: scalars}
      - cublas-submit
  - name: ["cublas{S,D}dot", "cublas{C,Z}dot{u,c}"]
    arity: 7
    params: [handle, n, x, incx, y, incy, result]
    effects: [cublas-mode, cublas-read-xy, {output: result, elements: 1, on-device: scalars}, cublas-submit]
  - name: "cublas{S,D,C,Cs,Z,Zd}scal"
    arity: 5
    params: [handle, n, alpha, x, incx]
    effects: [cublas-alpha, cublas-lone-x, {in-out: x, elements: x_span, times: alpha}, cublas-submit]
  - name: "cublas{S,D,C,Z}axpy"
    arity: 7
    params: [handle, n, alpha, x, incx, y, incy]
    effects: [cublas-alpha, cublas-read-x, {in-out: y, elements: "vector(n, incy)"}, cublas-submit]
  - name: "cublas{S,D,C,Z}copy"
    arity: 6
    params: [handle, n, x, incx, y, incy]
    effects: [cublas-read-x, {output: y, elements: "vector(n, incy)"}, cublas-submit]
  # It does no harm to swap with a vector that holds nothing yet.
  - name: "cublas{S,D,C,Z}swap"
    arity: 6
    params: [handle, n, x, incx, y, incy]
    effects: [{output: x, elements: "vector(n, incx)"}, {output: y, elements: "vector(n, incy)"}, cublas-submit]
  - name: "cublas{S,D,C,Cs,Z,Zd}rot"
    arity: 8
    params: [handle, n, x, incx, y, incy, c, s]
    effects:
      [cublas-mode, {input: c, on-device: scalars}, {input: s, on-device: scalars}, cublas-update-xy, cublas-submit]
  - name: "cublas{S,D}rotm"
    arity: 7
    params: [handle, n, x, incx, y, incy, param]
    effects: [cublas-mode, {input: param, on-device: scalars}, cublas-update-xy, cublas-submit]
  - name: "cublas{S,D,C,Z}rotg"
    arity: 5
    params: [handle, a, b, c, s]
    effects:
      - cublas-mode
      - {in-out: a, elements: 1, on-device: scalars}
      - {in-out: b, elements: 1, on-device: scalars}
      - {output: c, elements: 1, on-device: scalars}
      - {output: s, elements: 1, on-device: scalars}
      - cublas-submit
  - name: "cublas{S,D}rotmg"
    arity: 6
    params: [handle, d1, d2, x1, y1, param]
    effects:
      - cublas-mode
      - {input: y1, on-device: scalars}
      - {in-out: d1, elements: 1, on-device: scalars}
      - {in-out: d2, elements: 1, on-device: scalars}
      - {in-out: x1, elements: 1, on-device: scalars}
      - {output: param, elements: 5, on-device: scalars}
      - cublas-submit

  - name: "cublas{Nrm2,Asum}Ex"
    arity: 8
    params: [handle, n, x, xType, incx, result, resultType]
    effects: [cublas-x-bytes, {input: x, bytes: (incx > 0) * x_bytes}, cublas-result-ex]
  - name: "cublas{Iamax,Iamin}Ex"
    arity: 6
    params: [handle, n, x, xType, incx, result]
    effects:
      - cublas-mode
      - cublas-x-bytes
      - {input: x, bytes: (incx > 0) * x_bytes}
      - {output: result, elements: 1, on-device: scalars}
      - cublas-submit
  - name: "cublas{Dot,Dotc}Ex"
    arity: 11
    params: [handle, n, x, xType, incx, y, yType, incy, result, resultType]
    effects: [cublas-x-bytes, {input: x, bytes: x_bytes}, cublas-y-bytes, {input: y, bytes: y_bytes}, cublas-result-ex]
  - name: cublasScalEx
    arity: 8
    params: [handle, n, alpha, alphaType, x, xType, incx]
    effects:
      - cublas-alpha
      - cublas-x-bytes
      - {in-out: x, bytes: (incx > 0) * x_bytes, times: alpha}
      - {output: x, if: width == 0}
      - cublas-submit
  - name: cublasAxpyEx
    arity: 11
    params: [handle, n, alpha, alphaType, x, xType, incx, y, yType, incy]
    effects: [cublas-alpha, cublas-x-bytes, {input: x, bytes: x_bytes}, cublas-update-y-ex, cublas-submit]
  - name: cublasCopyEx
    arity: 8
    params: [handle, n, x, xType, incx, y, yType, incy]
    effects:
      - cublas-x-bytes
      - {input: x, bytes: x_bytes}
      - cublas-y-bytes
      - {output: y, bytes: y_bytes}
      - {output: y, if: width == 0}
      - cublas-submit
  - name: cublasSwapEx
    arity: 8
    params: [handle, n, x, xType, incx, y, yType, incy]
    effects: [{output: x}, {output: y}, cublas-update-x-ex, cublas-update-y-ex, cublas-submit]
  - name: cublasRotEx
    arity: 12
    params: [handle, n, x, xType, incx, y, yType, incy, c, s]
    effects:
      - cublas-mode
      - {input: c, on-device: scalars}
      - {input: s, on-device: scalars}
      - cublas-update-x-ex
      - cublas-update-y-ex
      - cublas-submit
  - name: cublasRotmEx
    arity: 11
    params: [handle, n, x, xType, incx, y, yType, incy, param]
    effects: [cublas-mode, {input: param, on-device: scalars}, cublas-update-x-ex, cublas-update-y-ex, cublas-submit]
  - {name: "cublas{Rotg,Rotmg}Ex", params: [handle], effects: [{wait: all}, {havoc: rest}]}

  # Level 2.
  - name: "cublas{S,D,C,Z}gemv"
    arity: 12
    params: [handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy]
    effects: [cublas-gemv-spans, cublas-gemv]
  - name: "cublas{S,D,C,Z}gbmv"
    arity: 14
    params: [handle, trans, m, n, kl, ku, alpha, A, lda, x, incx, beta, y, incy]
    effects: [cublas-gemv-spans, {let: "matrix(m > 0, min(n, m + ku), lda)", as: a_span}, cublas-gemv]
  - name: "cublas{S,D,C,Z,HSH,HSS,TST,TSS}gemvStridedBatched"
    arity: 16
    params: [handle, trans, m, n, alpha, A, lda, strideA, x, incx, stridex, beta, y, incy, stridey, batchCount]
    effects:
      - cublas-gemv-spans
      - {let: "(batchCount > 0) * matrix(a_span, batchCount, strideA)", as: a_span}
      - {let: "(batchCount > 0) * matrix(x_span, batchCount, stridex)", as: x_span}
      - {let: "(batchCount > 0) * matrix(y_span, batchCount, stridey)", as: y_span}
      - cublas-gemv
  - name: "cublas{S,D,C,Z,HSH,HSS,TST,TSS}gemvBatched"
    arity: 13
    params: [handle, trans, m, n, alpha, Aarray, lda, xarray, incx, beta, yarray, incy, batchCount]
    effects:
      - cublas-alpha-beta
      - {input: Aarray, elements: batchCount}
      - {input: xarray, elements: batchCount}
      - {input: yarray, elements: batchCount}
      - {havoc: yarray}
      - cublas-submit
  - name: "cublas{S,D,C,Z}tr{mv,sv}"
    arity: 9
    params: [handle, uplo, trans, diag, n, A, lda, x, incx]
    effects: [cublas-square, {input: A, elements: a_span}, cublas-update-x, cublas-submit]
  - name: "cublas{S,D,C,Z}tb{mv,sv}"
    arity: 10
    params: [handle, uplo, trans, diag, n, k, A, lda, x, incx]
    effects: [cublas-band, cublas-update-x, cublas-submit]
  - name: "cublas{S,D,C,Z}tp{mv,sv}"
    arity: 8
    params: [handle, uplo, trans, diag, n, AP, x, incx]
    effects: [cublas-packed, {input: AP, elements: ap_span}, cublas-update-x, cublas-submit]
  - name: ["cublas{S,D,C,Z}symv", "cublas{C,Z}hemv"]
    arity: 11
    params: [handle, uplo, n, alpha, A, lda, x, incx, beta, y, incy]
    effects:
      [cublas-alpha-beta, cublas-square, {input: A, elements: a_span}, cublas-read-x, cublas-blend-y, cublas-submit]
  - name: ["cublas{S,D}sbmv", "cublas{C,Z}hbmv"]
    arity: 12
    params: [handle, uplo, n, k, alpha, A, lda, x, incx, beta, y, incy]
    effects: [cublas-alpha-beta, cublas-band, cublas-read-x, cublas-blend-y, cublas-submit]
  - name: ["cublas{S,D}spmv", "cublas{C,Z}hpmv"]
    arity: 10
    params: [handle, uplo, n, alpha, AP, x, incx, beta, y, incy]
    effects:
      [cublas-alpha-beta, cublas-packed, {input: AP, elements: ap_span}, cublas-read-x, cublas-blend-y, cublas-submit]
  - name: ["cublas{S,D}ger", "cublas{C,Z}ger{u,c}"]
    arity: 10
    params: [handle, m, n, alpha, x, incx, y, incy, A, lda]
    effects:
      - cublas-alpha
      - {input: x, elements: "vector(m, incx)"}
      - {input: y, elements: "vector(n, incy)"}
      - {in-out: A, elements: "matrix(m, n, lda)"}
      - cublas-submit
  - name: ["cublas{S,D,C,Z}syr", "cublas{C,Z}her"]
    arity: 8
    params: [handle, uplo, n, alpha, x, incx, A, lda]
    effects: [cublas-alpha, cublas-read-x, cublas-square, {in-out: A, elements: a_span}, cublas-submit]
  - name: ["cublas{S,D,C,Z}syr2", "cublas{C,Z}her2"]
    arity: 10
    params: [handle, uplo, n, alpha, x, incx, y, incy, A, lda]
    effects: [cublas-alpha, cublas-read-xy, cublas-square, {in-out: A, elements: a_span}, cublas-submit]
  - name: ["cublas{S,D}spr", "cublas{C,Z}hpr"]
    arity: 7
    params: [handle, uplo, n, alpha, x, incx, AP]
    effects: [cublas-alpha, cublas-read-x, cublas-packed, {in-out: AP, elements: ap_span}, cublas-submit]
  - name: ["cublas{S,D}spr2", "cublas{C,Z}hpr2"]
    arity: 9
    params: [handle, uplo, n, alpha, x, incx, y, incy, AP]
    effects: [cublas-alpha, cublas-read-xy, cublas-packed, {in-out: AP, elements: ap_span}, cublas-submit]

  # Level 3.
  - name: ["cublas{S,D,C,Z,H}gemm", "cublas{C,Z}gemm3m"]
    arity: 14
    params: [handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc]
    effects: [cublas-gemm-spans, cublas-gemm]
  - name: ["cublas{S,C}gemmEx", cublasCgemm3mEx]
    arity: 17
    params: [handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc]
    effects: [cublas-gemm-spans, cublas-gemm-ex]
  - name: cublasGemmEx
    arity: 19
    params: [handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc]
    effects: [cublas-gemm-spans, cublas-gemm-ex]
  - name: ["cublas{S,D,C,Z,H}gemmStridedBatched", cublasCgemm3mStridedBatched]
    arity: 18
    params:
      [handle, transa, transb, m, n, k, alpha, A, lda, strideA, B, ldb, strideB, beta, C, ldc, strideC, batchCount]
    effects: [cublas-gemm-spans, cublas-strides, cublas-gemm]
  - name: cublasGemmStridedBatchedEx
    arity: 23
    params: [handle, transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb, strideB, beta, C, Ctype,
             ldc, strideC, batchCount]
    effects: [cublas-gemm-spans, cublas-strides, cublas-gemm-ex]
  - name: ["cublas{S,D,C,Z,H}gemmBatched", cublasCgemm3mBatched]
    arity: 15
    params: [handle, transa, transb, m, n, k, alpha, Aarray, lda, Barray, ldb, beta, Carray, ldc, batchCount]
    effects: [cublas-gemm-batched]
  - name: cublasGemmBatchedEx
    arity: 20
    params: [handle, transa, transb, m, n, k, alpha, Aarray, Atype, lda, Barray, Btype, ldb, beta, Carray, Ctype, ldc,
             batchCount]
    effects: [cublas-gemm-batched]
  - name: "cublas{S,D}gemmGroupedBatched"
    arity: 16
    params: [handle, transa_array, transb_array, m_array, n_array, k_array, alpha_array, Aarray, lda_array, Barray,
             ldb_array, beta_array, Carray]
    effects: [{input: Aarray}, {input: Barray}, {input: Carray}, {havoc: Carray}, cublas-submit]
  - name: cublasGemmGroupedBatchedEx
    arity: 20
    params: [handle, transa_array, transb_array, m_array, n_array, k_array, alpha_array, Aarray, Atype, lda_array,
             Barray, Btype, ldb_array, beta_array, Carray]
    effects: [{input: Aarray}, {input: Barray}, {input: Carray}, {havoc: Carray}, cublas-submit]
  - name: ["cublas{S,D,C,Z}syrk", "cublas{C,Z}herk"]
    arity: 11
    params: [handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc]
    effects: [cublas-alpha-beta, cublas-syrk-spans, {input: A, elements: a_span}, cublas-blend-c]
  - name: "cublasC{syrk,syrk3m,herk,herk3m}Ex"
    arity: 13
    params: [handle, uplo, trans, n, k, alpha, A, Atype, lda, beta, C, Ctype, ldc]
    effects: [cublas-syrk-spans, cublas-a-and-c-ex]
  - name: ["cublas{S,D,C,Z}syr{2k,kx}", "cublas{C,Z}her{2k,kx}"]
    arity: 13
    params: [handle, uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc]
    effects: [cublas-syrk-spans, {let: "choose(trans, matrix(k, n, ldb), matrix(n, k, ldb))", as: b_span}, cublas-gemm]
  - name: ["cublas{S,D,C,Z}symm", "cublas{C,Z}hemm"]
    arity: 13
    params: [handle, side, uplo, m, n, alpha, A, lda, B, ldb, beta, C, ldc]
    effects: [cublas-side, {let: "matrix(m, n, ldb)", as: b_span}, {let: "matrix(m, n, ldc)", as: c_span}, cublas-gemm]
  - name: "cublas{S,D,C,Z}trsm"
    arity: 12
    params: [handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb]
    effects:
      - cublas-alpha
      - cublas-side
      - {input: A, elements: a_span, times: alpha}
      - {in-out: B, elements: "matrix(m, n, ldb)", times: alpha}
      - cublas-submit
  - name: "cublas{S,D,C,Z}trmm"
    arity: 14
    params: [handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, C, ldc]
    effects:
      - cublas-alpha
      - cublas-side
      - {input: A, elements: a_span, times: alpha}
      - {input: B, elements: "matrix(m, n, ldb)", times: alpha}
      - {output: C, elements: "matrix(m, n, ldc)"}
      - cublas-submit
  - name: "cublas{S,D,C,Z}trsmBatched"
    arity: 13
    params: [handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, batchCount]
    effects:
      [cublas-alpha, {input: A, elements: batchCount}, {input: B, elements: batchCount}, {havoc: B}, cublas-submit]

  # The extensions. To transpose, programs give geam a beta of zero and any pointer at hand for B.
  - name: "cublas{S,D,C,Z}geam"
    arity: 13
    params: [handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc]
    effects:
      - cublas-alpha-beta
      - {input: A, elements: "choose(transa, matrix(n, m, lda), matrix(m, n, lda))", times: alpha}
      - {input: B, times: beta, on-device: 2}
      - {output: C, elements: "matrix(m, n, ldc)"}
      - cublas-submit
  - name: "cublas{S,D,C,Z}dgmm"
    arity: 10
    params: [handle, mode, m, n, A, lda, x, incx, C, ldc]
    effects:
      - {input: A, elements: "matrix(m, n, lda)"}
      - {input: x, elements: "vector(choose(mode, n, m), incx)"}
      - {output: C, elements: "matrix(m, n, ldc)"}
      - cublas-submit
  - name: "cublas{S,D,C,Z}tpttr"
    arity: 6
    params: [handle, uplo, n, AP, A, lda]
    effects:
      [cublas-packed, cublas-square, {input: AP, elements: ap_span}, {output: A, elements: a_span}, cublas-submit]
  - name: "cublas{S,D,C,Z}trttp"
    arity: 6
    params: [handle, uplo, n, A, lda, AP]
    effects:
      [cublas-packed, cublas-square, {input: A, elements: a_span}, {output: AP, elements: ap_span}, cublas-submit]
  # An `info` with an entry for each matrix is on the device. One for the whole call is on the host.
  - name: "cublas{S,D,C,Z}getrfBatched"
    arity: 7
    params: [handle, n, A, lda, P, info, batchSize]
    effects:
      - {input: A, elements: batchSize}
      - {havoc: A}
      - {output: P, elements: "max(n, 0) * batchSize"}
      - {output: info, elements: batchSize}
      - cublas-submit
  - name: "cublas{S,D,C,Z}getriBatched"
    arity: 9
    params: [handle, n, A, lda, P, C, ldc, info, batchSize]
    effects:
      - {input: A, elements: batchSize}
      - {input: P, elements: "max(n, 0) * batchSize"}
      - {input: C, elements: batchSize}
      - {havoc: C}
      - {output: info, elements: batchSize}
      - cublas-submit
  - name: "cublas{S,D,C,Z}getrsBatched"
    arity: 11
    params: [handle, trans, n, nrhs, Aarray, lda, devIpiv, Barray, ldb, info, batchSize]
    effects:
      - {input: Aarray, elements: batchSize}
      - {input: devIpiv, elements: "max(n, 0) * batchSize"}
      - {input: Barray, elements: batchSize}
      - {havoc: Barray}
      - {output: info, elements: 1, on-device: 0}
      - cublas-submit
  - name: "cublas{S,D,C,Z}matinvBatched"
    arity: 8
    params: [handle, n, A, lda, Ainv, lda_inv, info, batchSize]
    effects:
      - {input: A, elements: batchSize}
      - {input: Ainv, elements: batchSize}
      - {havoc: Ainv}
      - {output: info, elements: batchSize}
      - cublas-submit
  - name: "cublas{S,D,C,Z}geqrfBatched"
    arity: 8
    params: [handle, m, n, Aarray, lda, TauArray, info, batchSize]
    effects:
      - {input: Aarray, elements: batchSize}
      - {input: TauArray, elements: batchSize}
      - {havoc: Aarray}
      - {havoc: TauArray}
      - {output: info, elements: 1, on-device: 0}
      - cublas-submit
  - name: "cublas{S,D,C,Z}gelsBatched"
    arity: 12
    params: [handle, trans, m, n, nrhs, Aarray, lda, Carray, ldc, info, devInfoArray, batchSize]
    effects:
      - {input: Aarray, elements: batchSize}
      - {input: Carray, elements: batchSize}
      - {havoc: Aarray}
      - {havoc: Carray}
      - {output: info, elements: 1, on-device: 0}
      - {output: devInfoArray, elements: batchSize}
      - cublas-submit
  - {name: cublasUint8gemmBias, params: [handle], effects: [{wait: all}, {havoc: rest}]}

  # cublasXt blocks, and takes memory of either side. Its sizes are unsigned, so the spans leave out an empty matrix.
  - name: "cublasXt{S,D,C,Z}gemm"
    arity: 14
    params: [handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc]
    effects:
      - {wait: all}
      - {return: 0, if: m == 0 or n == 0}
      - cublas-gemm-spans
      - {input: A, elements: (k > 0) * a_span, on-device: 2}
      - {input: B, elements: (k > 0) * b_span, on-device: 2}
      - {in-out: C, elements: c_span, times: beta, on-device: 2}
      - {submit: 0}
