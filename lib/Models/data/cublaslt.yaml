# cuBLASLt. Each call is given its stream.
# A layout's words are the width of an element, or 0 if its extent is not known, and then the elements that it spans: in
# its present order, by columns and by rows. A description's first word is its pointer mode.
version: 1

steps:
  cublaslt-layout:
    - {settle: type, value: 99, as: kind}
    - cublas-width
    - {store: layout, value: width}
    # The sizes are unsigned.
    - {let: "matrix(rows * (cols > 0), max(cols, 1), ld)", as: span}
    - {store: layout + 8, value: span}
    - {store: layout + 16, value: span}
    - {store: layout + 24, value: "matrix(cols * (rows > 0), max(rows, 1), ld)"}
  # The modes 3 and 4 have a vector on the device for alpha, with a beta that is ignored or on the host.
  # 9 stands for a mode that is not known.
  cublaslt-scalars:
    - {input: alpha, on-device: "choose(mode == 9, 2, mode > 0)"}
    - {input: beta, on-device: "choose(mode == 9 or mode == 3, 2, mode == 1 or mode == 2)"}

models:
  - name: cublasLtCreate
    params: [lightHandle]
    effects: [{wait: all}, {create: all, owned: true, as: new}, {store: lightHandle, value: new}]
  - {name: cublasLtDestroy, params: [lightHandle], effects: [{wait: all}, {destroy: lightHandle}]}
  - name: "cublasLt{MatmulDesc,MatmulPreference,MatrixTransformDesc,EmulationDesc}Create"
    params: [matmulDesc]
    effects: [{create: all, owned: true, as: new}, {store: matmulDesc, value: new}]
  - name: "cublasLt{MatmulDesc,MatmulPreference,MatrixTransformDesc,EmulationDesc,MatrixLayout}Destroy"
    params: [matmulDesc]
    effects: [{destroy: matmulDesc}]
  # These set up a description in the caller's own memory.
  - name: "cublasLt{MatmulDesc,MatmulPreference,MatrixTransformDesc,EmulationDesc}Init"
    params: [matmulDesc]
    effects: [{write: matmulDesc}, {store: matmulDesc, value: 0, bytes: 4}]
  - name: cublasLtMatrixLayoutCreate
    params: [matLayout, type, rows, cols, ld]
    effects: [{create: all, owned: true, as: layout}, cublaslt-layout, {store: matLayout, value: layout}]
  - name: cublasLtMatrixLayoutInit
    params: [matLayout, type, rows, cols, ld]
    effects: [{write: matLayout}, {let: matLayout, as: layout}, cublaslt-layout]

  # Attribute 1 is the order. A batch's count and stride, 5 and 6, only add to the extent; any other may shrink it.
  - name: cublasLtMatrixLayoutSetAttribute
    params: [matLayout, attr, buf]
    effects:
      - {let: 2, as: order}
      - {settle: int(buf), value: 2, as: order, if: attr == 1}
      - {store: matLayout + 8, value: long(matLayout + 16), if: order == 0}
      - {store: matLayout + 8, value: long(matLayout + 24), if: order == 1}
      - {store: matLayout, value: 0, if: order > 1 and attr != 5 and attr != 6}
  # The product writes through some of the pointers that it is given here, such as that to the gradient of a bias.
  - name: cublasLtMatmulDescSetAttribute
    params: [matmulDesc, attr, buf, sizeInBytes]
    effects:
      - {store: matmulDesc, value: int(buf), bytes: 4, if: attr == 2}
      - {escape: load(buf), if: sizeInBytes == 8}
  - name: cublasLtMatrixTransformDescSetAttribute
    params: [transformDesc, attr, buf]
    effects: [{store: transformDesc, value: int(buf), bytes: 4, if: attr == 1}]
  - name: ["cublasLt{MatmulPreference,EmulationDesc}SetAttribute", cublasLtGetStatus*, "cublasLtGet{,Cudart}Version"]
  - name: "cublasLt{MatmulDesc,MatmulPreference,MatrixTransformDesc,EmulationDesc,MatrixLayout}GetAttribute"
    params: [matmulDesc]
    effects: [{havoc: rest}]
  - name: "cublasLtMatmulAlgo{GetHeuristic,Check}"
    params: [lightHandle, operationDesc, Adesc, Bdesc, Cdesc, Ddesc]
    effects: [{havoc: rest}]
  - {name: "cublasLtMatmulAlgo{GetIds,Init}", params: [lightHandle], effects: [{havoc: rest}]}
  - {name: [cublasLtMatmulAlgoCap*, cublasLtMatmulAlgoConfig*, cublasLtGetProperty], partial: true}

  # Only the first matrix of a batch is checked. Where a layout is not known, its operand may be an array of pointers.
  - name: cublasLtMatmul
    params: [lightHandle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc, D, Ddesc, algo, workspace,
             workspaceSizeInBytes, stream]
    effects:
      - {settle: int(computeDesc), value: 9, as: mode}
      - cublaslt-scalars
      - {settle: long(Adesc), value: 0, as: width}
      - {input: A, bytes: width * long(Adesc + 8)}
      - {settle: long(Bdesc), value: 0, as: width}
      - {input: B, bytes: width * long(Bdesc + 8)}
      - {input: C, times: beta, on-device: 2, if: mode != 3}
      - {settle: long(Ddesc), value: 0, as: width}
      - {output: D, bytes: width * long(Ddesc + 8), if: width}
      - {havoc: D, if: width == 0}
      - {output: D}
      - {output: workspace, bytes: workspaceSizeInBytes, if: workspaceSizeInBytes != 0}
      - {submit: stream}
  # Either term may be left out, with a null layout.
  - name: cublasLtMatrixTransform
    params: [lightHandle, transformDesc, alpha, A, Adesc, beta, B, Bdesc, C, Cdesc, stream]
    effects:
      - {settle: int(transformDesc), value: 9, as: mode}
      - cublaslt-scalars
      - {input: A, times: alpha}
      - {input: B, times: beta}
      - {settle: long(Cdesc), value: 0, as: width}
      - {output: C, bytes: width * long(Cdesc + 8), if: width}
      - {output: C}
      - {submit: stream}
