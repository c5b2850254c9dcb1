# The index finder: an Ultralytics pose model with one stride-8 output. Indices are small and of nearly one
# size, so it needs no deep levels. The keypoints are the four points of a label (see scenes/canvas.py).
nc: 1
kpt_shape: [4, 2]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]] # 3, stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64, True, 1, [3, 3], 1.0]] # stride 16: sees half a card

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [[-1], 1, Pose, [nc, kpt_shape]]
