version: 1
fault: >-
  An extension launches on the default stream, and overtakes the work that is
  pending on PyTorch's current stream. A small stand-in plays PyTorch, as it
  is under `torch.cuda.stream()`.
fix: >-
  Give the launch `getCurrentCUDAStream()`.
fails-at: run
shows: 'the number is 21, not 12'
