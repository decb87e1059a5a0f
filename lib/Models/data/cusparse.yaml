# cuSPARSE. A handle's first word is its stream, and its second is its pointer mode.
# The descriptors of the generic API share one layout, in which a dense operand has no indices:
#
#   0  values          16  first indices    32  second indices    48  1 while the sizes are known
#   8  their bytes     24  their bytes      40  their bytes
version: 1

steps:
  cusparse-mode: [{settle: int(handle + 8), value: 2, as: scalars}]
  cusparse-alpha: [cusparse-mode, {input: alpha, on-device: scalars}]
  cusparse-alpha-beta: [cusparse-alpha, {input: beta, on-device: scalars}]
  cusparse-submit: [{submit: load(handle)}]
  # An analysis may bring what it finds to the host.
  cusparse-submit-and-wait: [cusparse-submit, {wait: all}]

  cusparse-new:
    - {create: all, owned: true, as: new}
    - {store: new + 48, value: 1}
    - {settle: valueType, value: 99, as: kind}
    - cublas-width
  # `index` is a cusparseIndexType_t, and `lines` the rows or columns that the offsets divide.
  cusparse-new-sparse:
    - cusparse-new
    - {let: 2 + 2 * (index > 1) + 4 * (index > 2), as: index_width}
    - {store: new + 8, value: nnz * width}
    - {store: new + 24, value: nnz * index_width}
    - {store: new + 40, value: nnz * index_width}
  cusparse-new-compressed:
    - cusparse-new-sparse
    - {store: new + 24, value: (lines > 0) * (lines + 1) * index_width}
    - {store: spMatDescr, value: new}

  # These work on the descriptor `operand`. An output may go on past its bytes, to the other members of a batch.
  cusparse-indices:
    - {settle: long(operand + 48), value: 0, as: known}
    - {input: load(operand + 16), bytes: known * long(operand + 24)}
    - {input: load(operand + 32), bytes: known * long(operand + 40)}
  cusparse-read: [cusparse-indices, {input: load(operand), bytes: known * long(operand + 8)}]
  cusparse-write: [cusparse-indices, {output: load(operand), bytes: known * long(operand + 8)}, {output: load(operand)}]
  cusparse-blend:
    - cusparse-indices
    - {in-out: load(operand), bytes: known * long(operand + 8), times: beta}
    - {output: load(operand)}
  cusparse-read-a: [{let: matA, as: operand}, cusparse-read]
  cusparse-read-b: [{let: matB, as: operand}, cusparse-read]
  cusparse-read-x: [{let: vecX, as: operand}, cusparse-read]
  cusparse-pattern:
    - {input: csrSortedRowPtrA, elements: (m > 0) * (m + 1)}
    - {input: csrSortedColIndA, elements: nnz}

models:
  - name: cusparseCreate
    params: [handle]
    effects: [{wait: all}, {create: all, owned: true, as: new}, {store: handle, value: new}]
  - {name: cusparseDestroy, params: [handle], effects: [{wait: all}, {destroy: handle}]}
  - {name: cusparseSetStream, params: [handle, streamId], effects: [{store: handle, value: streamId}]}
  - {name: cusparseGetStream, params: [handle, streamId], effects: [{store: streamId, value: load(handle)}]}
  - {name: cusparseSetPointerMode, params: [handle, mode], effects: [{store: handle + 8, value: mode, bytes: 4}]}
  - {name: cusparseGetPointerMode, params: [handle, mode], effects: [{store: mode, value: int(handle + 8), bytes: 4}]}
  - {name: cusparseGetVersion, params: [handle], effects: [{write: rest}]}
  - name: [cusparseGetError*, cusparseSetMat*, cusparseGetMat*, cusparseSpMatSetAttribute,
           "cusparse{DnMat,Coo,Csr,Bsr}SetStridedBatch"]

  - name: "cusparseCreate{,Const}DnVec"
    params: [dnVecDescr, size, values, valueType]
    effects:
      - cusparse-new
      - {store: new, value: values}
      - {store: new + 8, value: size * width}
      - {store: dnVecDescr, value: new}
  # An order of 2 is by rows.
  - name: "cusparseCreate{,Const}DnMat"
    params: [dnMatDescr, rows, cols, ld, values, valueType, order]
    effects:
      - cusparse-new
      - {store: new, value: values}
      - {store: new + 8, value: "choose(order == 2, matrix(cols, rows, ld), matrix(rows, cols, ld)) * width"}
      - {store: dnMatDescr, value: new}
  - name: "cusparseCreate{,Const}SpVec"
    params: [spVecDescr, size, nnz, indices, values, idxType, idxBase, valueType]
    effects:
      - {settle: idxType, value: 1, as: index}
      - cusparse-new-sparse
      - {store: new, value: values}
      - {store: new + 16, value: indices}
      - {store: spVecDescr, value: new}
  - name: "cusparseCreate{,Const}Coo"
    params: [spMatDescr, rows, cols, nnz, cooRowInd, cooColInd, cooValues, cooIdxType, idxBase, valueType]
    effects:
      - {settle: cooIdxType, value: 1, as: index}
      - cusparse-new-sparse
      - {store: new, value: cooValues}
      - {store: new + 16, value: cooRowInd}
      - {store: new + 32, value: cooColInd}
      - {store: spMatDescr, value: new}
  - name: "cusparseCreate{,Const}Csr"
    params: [spMatDescr, rows, cols, nnz, csrRowOffsets, csrColInd, csrValues, csrRowOffsetsType, csrColIndType,
             idxBase, valueType]
    effects:
      - {settle: "min(csrRowOffsetsType, csrColIndType)", value: 1, as: index}
      - {let: rows, as: lines}
      - cusparse-new-compressed
      - {store: new, value: csrValues}
      - {store: new + 16, value: csrRowOffsets}
      - {store: new + 32, value: csrColInd}
  - name: "cusparseCreate{,Const}Csc"
    params: [spMatDescr, rows, cols, nnz, cscColOffsets, cscRowInd, cscValues, cscColOffsetsType, cscRowIndType,
             idxBase, valueType]
    effects:
      - {settle: "min(cscColOffsetsType, cscRowIndType)", value: 1, as: index}
      - {let: cols, as: lines}
      - cusparse-new-compressed
      - {store: new, value: cscValues}
      - {store: new + 16, value: cscColOffsets}
      - {store: new + 32, value: cscRowInd}
  # The arrays of the other formats are not followed.
  - name: [cusparseCreateMatDescr, cusparseCreate*, "cusparseSp{SV,SM,GEMM}_createDescr"]
    params: [descrA]
    effects: [{escape: rest}, {create: all, owned: true, as: new}, {store: descrA, value: new}]
  - name: [cusparseDestroyMatDescr, "cusparseDestroy{DnVec,DnMat,SpVec,SpMat}"]
    params: [descrA]
    effects: [{destroy: descrA}]
  # These may free memory of the device.
  - name: [cusparseSpSV_destroyDescr, "cusparseSp{SM,GEMM}_destroyDescr", cusparseDestroy*]
    params: [descr]
    effects: [{wait: all}, {destroy: descr}]

  - name: "cusparse{DnVec,DnMat,SpVec,SpMat}SetValues"
    params: [dnVecDescr, values]
    effects: [{store: dnVecDescr, value: values}]
  - name: "cusparse{,Const}{DnVec,DnMat}GetValues"
    params: [dnVecDescr, values]
    effects: [{store: values, value: load(dnVecDescr)}]
  - name: "cusparse{Csr,Csc,Coo}SetPointers"
    params: [spMatDescr, csrRowOffsets, csrColInd, csrValues]
    effects:
      - {store: spMatDescr, value: csrValues}
      - {store: spMatDescr + 16, value: csrRowOffsets}
      - {store: spMatDescr + 32, value: csrColInd}
  - {name: "cusparseSpMatGet{Size,Format,IndexBase,StridedBatch}", params: [spMatDescr], effects: [{write: rest}]}

  - name: cusparseAxpby
    params: [handle, alpha, vecX, beta, vecY]
    effects: [cusparse-alpha-beta, cusparse-read-x, {let: vecY, as: operand}, cusparse-blend, cusparse-submit]
  - name: cusparseGather
    params: [handle, vecY, vecX]
    effects: [{let: vecY, as: operand}, cusparse-read, {let: vecX, as: operand}, cusparse-write, cusparse-submit]
  - name: cusparseScatter
    params: [handle, vecX, vecY]
    effects: [cusparse-read-x, {let: vecY, as: operand}, cusparse-write, cusparse-submit]
  - name: cusparseSpVV
    params: [handle, opX, vecX, vecY, result, computeType, externalBuffer]
    effects:
      - cusparse-mode
      - cusparse-read-x
      - {let: vecY, as: operand}
      - cusparse-read
      - {output: result, on-device: scalars}
      - {output: externalBuffer}
      - cusparse-submit
  - name: cusparseSpMV
    params: [handle, opA, alpha, matA, vecX, beta, vecY, computeType, alg, externalBuffer]
    effects: [cusparse-alpha-beta, cusparse-read-a, cusparse-read-x, {let: vecY, as: operand}, cusparse-blend,
              {output: externalBuffer}, cusparse-submit]
  - name: [cusparseSpMM, cusparseSDDMM]
    params: [handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg, externalBuffer]
    effects: [cusparse-alpha-beta, cusparse-read-a, cusparse-read-b, {let: matC, as: operand}, cusparse-blend,
              {output: externalBuffer}, cusparse-submit]
  - name: cusparseSpSV_solve
    params: [handle, opA, alpha, matA, vecX, vecY]
    effects:
      [cusparse-alpha, cusparse-read-a, cusparse-read-x, {let: vecY, as: operand}, cusparse-write, cusparse-submit]
  - name: cusparseSpSM_solve
    params: [handle, opA, opB, alpha, matA, matB, matC]
    effects:
      [cusparse-alpha, cusparse-read-a, cusparse-read-b, {let: matC, as: operand}, cusparse-write, cusparse-submit]
  - name: cusparseSparseToDense
    params: [handle, matA, matB, alg, externalBuffer]
    effects: [cusparse-read-a, {let: matB, as: operand}, cusparse-write, {output: externalBuffer}, cusparse-submit]
  # These find the size of their result as they go, so its descriptor is forgotten.
  - name: "cusparseDenseToSparse_{analysis,convert}"
    params: [handle, matA, matB, alg, externalBuffer]
    effects: [cusparse-read-a, {havoc: matB}, {output: externalBuffer}, cusparse-submit-and-wait]
  - name: ["cusparseSpGEMM_{workEstimation,estimateMemory,compute,copy}", cusparseSpGEMMreuse_compute]
    params: [handle, opA, opB, alpha, matA, matB, beta]
    effects: [{wait: all}, {havoc: rest}]

  # The operands need not hold their values yet when these are called.
  - name: cusparseSpMV_bufferSize
    params: [handle, opA, alpha, matA, vecX, beta, vecY, computeType, alg, bufferSize]
    effects: [{write: bufferSize}]
  - name: "cusparse{SpMM,SDDMM}_bufferSize"
    params: [handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg, bufferSize]
    effects: [{write: bufferSize}]
  - name: cusparseSpSV_bufferSize
    params: [handle, opA, alpha, matA, vecX, vecY, computeType, alg, spsvDescr, bufferSize]
    effects: [{write: bufferSize}]
  - name: cusparseSpSM_bufferSize
    params: [handle, opA, opB, alpha, matA, matB, matC, computeType, alg, spsmDescr, bufferSize]
    effects: [{write: bufferSize}]
  - name: cusparseSpVV_bufferSize
    params: [handle, opX, vecX, vecY, result, computeType, bufferSize]
    effects: [{write: bufferSize}]
  - name: "cusparse{SparseToDense,DenseToSparse}_bufferSize"
    params: [handle, matA, matB, alg, bufferSize]
    effects: [{write: bufferSize}]
  - name: cusparseSpMV_preprocess
    params: [handle, opA, alpha, matA, vecX, beta, vecY, computeType, alg, externalBuffer]
    effects: [{output: externalBuffer}, cusparse-submit-and-wait]
  - name: "cusparse{SpMM,SDDMM}_preprocess"
    params: [handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg, externalBuffer]
    effects: [{output: externalBuffer}, cusparse-submit-and-wait]
  - name: cusparseSpSV_analysis
    params: [handle, opA, alpha, matA, vecX, vecY, computeType, alg, spsvDescr, externalBuffer]
    effects: [{let: matA, as: operand}, cusparse-indices, {output: externalBuffer}, cusparse-submit-and-wait]
  - name: cusparseSpSM_analysis
    params: [handle, opA, opB, alpha, matA, matB, matC, computeType, alg, spsmDescr, externalBuffer]
    effects: [{let: matA, as: operand}, cusparse-indices, {output: externalBuffer}, cusparse-submit-and-wait]

  # The routines that take plain arrays.
  - name: "cusparse{S,D,C,Z}csr{ilu,ic}02_bufferSize"
    params: [handle, m, nnz, descrA, csrSortedValA, csrSortedRowPtrA, csrSortedColIndA, info, pBufferSizeInBytes]
    effects: [{write: pBufferSizeInBytes}]
  - name: "cusparse{S,D,C,Z}csr{ilu,ic}02_analysis"
    params: [handle, m, nnz, descrA, csrSortedValA, csrSortedRowPtrA, csrSortedColIndA, info, policy, pBuffer]
    effects: [cusparse-pattern, {output: pBuffer}, cusparse-submit-and-wait]
  - name: "cusparse{S,D,C,Z}csr{ilu,ic}02"
    params: [handle, m, nnz, descrA, csrSortedValA_valM, csrSortedRowPtrA, csrSortedColIndA, info, policy, pBuffer]
    effects:
      [cusparse-pattern, {in-out: csrSortedValA_valM, elements: nnz}, {output: pBuffer}, cusparse-submit-and-wait]
  - name: "cusparseX{csrilu02,csric02,bsrilu02,bsric02,bsrsv2,bsrsm2}_zeroPivot"
    params: [handle, info, position]
    effects: [{wait: all}, {output: position, elements: 1, on-device: 2}, cusparse-submit]
  - name: "cusparse{S,D,C,Z}gtsv2{,_nopivot}"
    params: [handle, m, n, dl, d, du, B, ldb, pBuffer]
    effects:
      - {input: dl, elements: m}
      - {input: d, elements: m}
      - {input: du, elements: m}
      - {in-out: B, elements: "matrix(m, n, ldb)"}
      - {output: pBuffer}
      - cusparse-submit-and-wait
  - name: "cusparse{S,D,C,Z}nnz"
    params: [handle, dirA, m, n, descrA, A, lda, nnzPerRowCol, nnzTotalDevHostPtr]
    effects:
      - {input: A, elements: "matrix(m, n, lda)"}
      - {output: nnzPerRowCol, elements: "choose(dirA, n, m)"}
      - {output: nnzTotalDevHostPtr, elements: 1, on-device: 2}
      - cusparse-submit-and-wait
  - name: cusparseXcoo2csr
    params: [handle, cooRowInd, nnz, m, csrSortedRowPtr]
    effects:
      [{input: cooRowInd, elements: nnz}, {output: csrSortedRowPtr, elements: (m > 0) * (m + 1)}, cusparse-submit]
  - name: cusparseXcsr2coo
    params: [handle, csrSortedRowPtr, nnz, m, cooRowInd]
    effects:
      [{input: csrSortedRowPtr, elements: (m > 0) * (m + 1)}, {output: cooRowInd, elements: nnz}, cusparse-submit]
  - name: cusparseCreateIdentityPermutation
    params: [handle, n, p]
    effects: [{output: p, elements: n}, cusparse-submit]
  - name: cusparseXcsrsort
    params: [handle, m, n, nnz, descrA, csrRowPtrA, csrColIndA, P, pBuffer]
    effects:
      - {input: csrRowPtrA, elements: (m > 0) * (m + 1)}
      - {in-out: csrColIndA, elements: nnz}
      - {output: P, elements: nnz}
      - {output: pBuffer}
      - cusparse-submit-and-wait
  - name: cusparseCsr2cscEx2
    params: [handle, m, n, nnz, csrVal, csrRowPtr, csrColInd, cscVal, cscColPtr, cscRowInd, valType, copyValues,
             idxBase, alg, buffer]
    effects:
      - {input: csrVal, if: copyValues}
      - {input: csrRowPtr, elements: (m > 0) * (m + 1)}
      - {input: csrColInd, elements: nnz}
      - {output: cscVal, if: copyValues}
      - {output: cscColPtr, elements: (n > 0) * (n + 1)}
      - {output: cscRowInd, elements: nnz}
      - {output: buffer}
      - cusparse-submit-and-wait

  # Of these, only the handle is followed.
  - name: ["cusparse{S,D,C,Z,H,X}{bsr,coo,csc,csr,ge,gpsv,gtsv,nnz,prune}*", cusparseCsr2cscEx2_bufferSize, cusparseRot,
           cusparseSpGEMMreuse_*, "cusparseSp{SV,SM}_updateMatrix"]
    params: [handle]
    effects: [{wait: all}, {havoc: rest}]
