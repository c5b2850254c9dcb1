# The finder: for each 8 × 8 pixels, whether a corner index lies there, and how it lies.
channels: 3
activation: nn.ReLU()
backbone:
  # [from, repeats, module, arguments]
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]] # 3: an eighth of the picture's size
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64, True, 1, [3, 3], 1.0]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]] # 7
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Conv, [32, 3]] # 9
  - [[7, 9], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1]]
  - [-1, 1, Conv, [48, 1]] # 12: for the pose
  - [9, 1, Conv, [32, 3]]
  - [-1, 1, Conv, [32, 3]] # 14: for the score
  - [[14, 12], 1, Concat, [1]]
  - [-1, 1, IndexHead, [80]]
