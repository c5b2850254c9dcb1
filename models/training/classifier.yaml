# The classifier: reads one upright crop of an index.
channels: 3
activation: nn.ReLU()
backbone:
  # [from, repeats, module, arguments]
  - [-1, 1, Levelled, []]
  - [-1, 1, Conv, [32, 5, 2]]
  - [-1, 1, Conv, [32, 3]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Residual, [64]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Residual, [96]]
  - [-1, 1, Conv, [176, 3, 2]]
head:
  - [-1, 1, Conv, [352, 3, 1, 0]] # takes in the whole crop
  - [-1, 1, CropHead, [352, True]]
