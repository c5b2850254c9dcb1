# The place network: a small U-Net that tells hands, cards and table apart in a close view of one place.
channels: 3
activation: nn.ReLU()
backbone:
  # [from, repeats, module, arguments]
  - [-1, 1, Standardised, []]
  - [-1, 1, Conv, [16, 5, 2]]
  - [-1, 1, Conv, [24, 3, 2]]
  - [-1, 1, Residual, [24]] # 3: a quarter of the view's size
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Residual, [48]] # 5: an eighth
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Residual, [64]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [32, 1]]
  - [-1, 1, Residual, [32]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [16, 1]]
  - [-1, 1, Residual, [16]]
  - [-1, 1, nn.Conv2d, [16, 2, 1]]
