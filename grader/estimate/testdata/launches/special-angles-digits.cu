// Compares special functions (distances on a globe, tones, colours) and integer division (powers, digits, indices).
#include "timing.h"

__global__ void haversine(const float* lat, const float* lon, float* km, float lat0, float lon0) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = sinf((lat[i] - lat0) / 2), b = sinf((lon[i] - lon0) / 2);
  float h = a * a + cosf(lat0) * cosf(lat[i]) * b * b;
  km[i] = 12742 * atan2f(sqrtf(h), sqrtf(1 - h));
}

template <bool FAST>
__global__ void bell(float* sound, int partials) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float t = i / 480000.0f, sum = 0;
  for (int k = 1; k <= partials; k++)
    sum += FAST ? __expf(-t * k) * __sinf(691.0f * k * t) : expf(-t * k) * sinf(691.0f * k * t);
  sound[i] = sum;
}

__global__ void lightness(const float* srgb, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float c = srgb[i], linear = c <= 0.04045f ? c / 12.92f : powf((c + 0.055f) / 1.055f, 2.4f);
  out[i] = linear > 0.008856f ? 116 * cbrtf(linear) - 16 : 903.3f * linear;
}

__global__ void fermat(unsigned* passes, unsigned first) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, n = first + 2 * i;
  unsigned long long result = 1, base = 2;
  for (unsigned e = n - 1; e; e >>= 1) {
    if (e & 1) result = result * base % n;
    base = base * base % n;
  }
  passes[i] = result == 1;
}

__global__ void digit_sums(const unsigned* numbers, unsigned* sums, unsigned radix) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (unsigned n = numbers[i]; n; n /= radix) sum += n % radix;
  sums[i] = sum;
}

__global__ void pad_images(const float* in, float* out, int channels, int height, int width, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int x = i % width, y = i / width % height, c = i / (width * height) % channels, image = i / (width * height * channels);
  out[((image * channels + c) * (height + 2) + y + 1) * (width + 2) + x + 1] = in[i] + c;
}

int main() {
  const int n = 5120000;
  Buffer<float> a(random_values<float>(n, 10000, 1e-4)), b(random_values<float>(n, 10000, 1e-4)), out(n);
  Buffer<unsigned> numbers(random_values<unsigned>(n / 2, 2000000000)), answers(n / 2);
  time_launch("haversine-4m", [&] { haversine<<<16000, 256>>>(a, b, out, 0.9f, 0.1f); });
  time_launch("bell-accurate", [&] { bell<false><<<1875, 256>>>(out, 32); });
  time_launch("bell-fast", [&] { bell<true><<<1875, 256>>>(out, 100); });
  time_launch("lightness-5m", [&] { lightness<<<n / 512, 512>>>(a, out); });
  time_launch("fermat", [&] { fermat<<<1200, 128>>>(answers, 1000000001u); });
  time_launch("digits-base-7", [&] { digit_sums<<<n / 512, 256>>>(numbers, answers, 7); });
  time_launch("unravel-indices", [&] { pad_images<<<17640, 256>>>(a, out, 48, 56, 56, 30 * 48 * 56 * 56); });
  return 0;
}
