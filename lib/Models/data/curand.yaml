# cuRAND's host API; device.yaml has the rest. A generator's first word is its stream, and its second is 1 if it runs on
# the host.
version: 1

steps:
  # Three effects, so that a finding names the memory and no pointer mode.
  curand-generate:
    - {settle: int(generator + 8), value: 2, as: side}
    - {output: outputPtr, elements: length, if: side == 0}
    - {output: outputPtr, elements: length, on-device: 0, if: side == 1}
    - {output: outputPtr, elements: length, on-device: 2, if: side == 2}
    - {submit: load(generator)}

models:
  - name: curandCreateGenerator
    params: [generator]
    effects: [{wait: all}, {create: all, owned: true, as: new}, {store: generator, value: new}]
  - name: curandCreateGeneratorHost
    params: [generator]
    effects: [{create: all, owned: true, as: new}, {store: new + 8, value: 1, bytes: 4}, {store: generator, value: new}]
  - name: curandCreatePoissonDistribution
    params: [lambda, discrete_distribution]
    effects: [{wait: all}, {write: discrete_distribution}]
  - {name: curandDestroyGenerator, params: [generator], effects: [{wait: all}, {destroy: generator}]}
  - {name: [curandDestroyDistribution, curandGenerateSeeds], effects: [{wait: all}]}
  - {name: curandSetStream, params: [generator, stream], effects: [{store: generator, value: stream}]}
  - name: "curandSet{PseudoRandomGeneratorSeed,GeneratorOffset,GeneratorOrdering,QuasiRandomGeneratorDimensions}"
  - {name: "curandGet{Version,Property,DirectionVectors*,ScrambleConstants*}", partial: true}

  - name: "curandGenerate{,LongLong,Uniform,UniformDouble,Binomial,BinomialMethod}"
    params: [generator, outputPtr, num]
    effects: [{let: num, as: length}, curand-generate]
  - name: "curandGenerate{Normal,NormalDouble,LogNormal,LogNormalDouble}"
    params: [generator, outputPtr, n]
    effects: [{let: n, as: length}, curand-generate]
  # These may build a table first.
  - name: "curandGeneratePoisson{,Method}"
    params: [generator, outputPtr, n]
    effects: [{let: n, as: length}, curand-generate, {wait: all}]
