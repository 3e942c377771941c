// Compares strided work on interleaved audio, tables of records and images: picking, mixing and shrinking.
#include "timing.h"

__global__ void pickChannel(const float* frames, float* mono, int count, int channels, int which) {
  int f = blockIdx.x * blockDim.x + threadIdx.x;
  if (f < count) mono[f] = frames[f * channels + which];
}

__global__ void putChannel(float* frames, const float* mono, int count, int channels, int which) {
  int f = blockIdx.x * blockDim.x + threadIdx.x;
  if (f < count) frames[f * channels + which] = mono[f];
}

__global__ void mixDown(const float* frames, float* mono, int count, int channels) {
  int f = blockIdx.x * blockDim.x + threadIdx.x;
  if (f >= count) return;
  float total = 0;
  for (int c = 0; c < channels; ++c) total += frames[f * channels + c];
  mono[f] = total / channels;
}

struct Account {
  int id;
  float balance, rate;
  char owner[68];
};

__global__ void addInterest(Account* accounts, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) accounts[i].balance += accounts[i].balance * accounts[i].rate;
}

__global__ void halve(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width / 2 || y >= height / 2) return;
  const float* p = in + 2 * y * width + 2 * x;
  out[y * (width / 2) + x] = 0.25f * (p[0] + p[1] + p[width] + p[width + 1]);
}

// threadIdx.x runs down the rows: the usual slip.
__global__ void brighten(const float* in, float* out, int width, int height) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) out[row * width + col] = 1.2f * in[row * width + col];
}

int main() {
  const int total = 24000000, people = 1200000;
  Buffer<float> frames(random_values<float>(total, 2000, 0.001)), mono(6000000);
  Buffer<Account> accounts(std::vector<Account>(people, Account{1, 100.0f, 0.001f, "owner"}));
  time_launch("pick-one-of-6", [&] { pickChannel<<<15625, 256>>>(frames, mono, 4000000, 6, 2); });
  time_launch("pick-one-of-2", [&] { pickChannel<<<7813, 256>>>(frames, mono, 2000000, 2, 1); });
  time_launch("put-one-of-6", [&] { putChannel<<<15625, 256>>>(frames, mono, 4000000, 6, 4); });
  time_launch("mix-24", [&] { mixDown<<<7813, 128>>>(frames, mono, 1000000, 24); });
  time_launch("records-of-80-bytes", [&] { addInterest<<<(people + 255) / 256, 256>>>(accounts, people); });
  time_launch("halve-6000x4000", [&] { halve<<<dim3(188, 125), dim3(16, 16)>>>(frames, mono, 6000, 4000); });
  time_launch("swapped-axes", [&] { brighten<<<dim3(34, 60), dim3(32, 32)>>>(frames, mono, 1920, 1080); });
  return 0;
}
