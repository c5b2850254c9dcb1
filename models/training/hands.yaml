# The hand mask: a U-Net that compares a picture with the table's background.
channels: 6
prepared_channels: 8 # what the first layer makes of them
activation: nn.ReLU()
backbone:
  # [from, repeats, module, arguments]
  - [-1, 1, Compared, []]
  - [-1, 1, Conv, [16, 3, 2]] # 1: half the picture's size
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Residual, [32]] # 3: a quarter
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48, True, 1, [3, 3], 1.0]] # 5: an eighth
  - [-1, 1, Conv, [80, 3, 2]]
  - [-1, 1, Residual, [80]]
  - [-1, 1, Residual, [80, 2]]
  - [-1, 1, Residual, [80]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Conv, [48, 3]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [32, 1]]
  - [-1, 1, Conv, [16, 3]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 1], 1, Concat, [1]]
  - [-1, 1, Conv, [16, 1]]
  - [-1, 1, MaskHead, [16]]
