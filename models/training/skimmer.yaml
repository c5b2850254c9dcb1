# The skimmer: gives the classifier's logits for a plain crop, with a quarter of the arithmetic.
channels: 3
activation: nn.ReLU()
backbone:
  # [from, repeats, module, arguments]
  - [-1, 1, Levelled, []]
  - [-1, 1, Conv, [16, 5, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Residual, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Residual, [64]]
  - [-1, 1, Conv, [96, 3, 2]]
head:
  - [-1, 1, Conv, [160, 3, 1, 0]] # takes in the whole crop
  - [-1, 1, CropHead, [160, False]]
