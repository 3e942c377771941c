// Compares byte and short image operations done a channel, a pixel or a packed word at a time.
#include "timing.h"

typedef unsigned char u8;

__global__ void rgbToGray(const u8* rgb, u8* gray, int width, int height)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int p = row * width + col;
        gray[p] = (u8)(0.299f * rgb[3 * p] + 0.587f * rgb[3 * p + 1] + 0.114f * rgb[3 * p + 2]);
    }
}

__global__ void rgbaToGray(const uchar4* rgba, u8* gray, int pixels)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= pixels) return;
    uchar4 c = rgba[p];
    gray[p] = (77 * c.x + 150 * c.y + 29 * c.z) >> 8;
}

__global__ void brighten(const u8* in, u8* out, int bytes, int amount)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < bytes) out[i] = min(in[i] + amount, 255);
}

__global__ void brightenPacked(const uint4* in, uint4* out, int words, unsigned amount)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= words) return;
    uint4 v = in[i];
    out[i] = make_uint4(__vaddus4(v.x, amount), __vaddus4(v.y, amount), __vaddus4(v.z, amount),
                        __vaddus4(v.w, amount));
}

__global__ void widen(const short* in, float* out, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = in[i] * (1.0f / 32768);
}

__global__ void invertInPlace(u8* rgba, int pixels)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < pixels)
        for (int c = 0; c < 3; ++c) rgba[4 * p + c] = 255 - rgba[4 * p + c];
}

int main()
{
    const int W = 3840, H = 2160, P = W * H;
    Buffer<u8> in(random_values<u8>(8 * P, 256)), out(8 * P);
    Buffer<float> samples(2 * P);

    time_launch("gray-rgb-16x16", [&] { rgbToGray<<<dim3(W / 16, H / 16), dim3(16, 16)>>>(in, out, W, H); });
    time_launch("gray-rgb-8x8", [&] { rgbToGray<<<dim3(W / 8, H / 8), dim3(8, 8)>>>(in, out, W, H); });
    time_launch("gray-uchar4", [&] { rgbaToGray<<<2 * P / 256, 256>>>((uchar4*)in.data, out, 2 * P); });
    time_launch("brighten-bytes", [&] { brighten<<<3 * P / 512, 512>>>(in, out, 3 * P, 40); });
    time_launch("brighten-packed", [&] {
        brightenPacked<<<P / 2 / 256, 256>>>((uint4*)in.data, (uint4*)out.data, P / 2, 0x28282828u);
    });
    time_launch("short-to-float", [&] { widen<<<2048, 256>>>((short*)in.data, samples, 2 * P); });
    time_launch("invert-in-place", [&] { invertInPlace<<<P / 128, 128>>>(in, P); });
    return 0;
}
