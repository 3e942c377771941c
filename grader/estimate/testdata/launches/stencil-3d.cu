// Compares 3-D stencils: a thread per cell, a shared cube, sweeps along z or x, and wider neighbourhoods.
#include "timing.h"

#define AT(x, y, z) (((z) * n + (y)) * n + (x))

__global__ void seven_point(const float* in, float* out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        out[AT(x, y, z)] = 0.4f * in[AT(x, y, z)] +
                           0.1f * (in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)] +
                                   in[AT(x, y + 1, z)] + in[AT(x, y, z - 1)] + in[AT(x, y, z + 1)]);
}

__global__ void shared_cube(const float* in, float* out, int n)
{
    __shared__ float s[8][8][8];
    int i = threadIdx.x, j = threadIdx.y, k = threadIdx.z;
    int x = blockIdx.x * 6 + i, y = blockIdx.y * 6 + j, z = blockIdx.z * 6 + k;
    s[k][j][i] = in[AT(x, y, z)];
    __syncthreads();
    if (i > 0 && i < 7 && j > 0 && j < 7 && k > 0 && k < 7)
        out[AT(x, y, z)] = 0.4f * s[k][j][i] + 0.1f * (s[k][j][i - 1] + s[k][j][i + 1] + s[k][j - 1][i] +
                                                       s[k][j + 1][i] + s[k - 1][j][i] + s[k + 1][j][i]);
}

// Threads cover a face with steps `across` and `down`, and walk through the cube with step `along`.
__global__ void sweep(const float* __restrict__ in, float* __restrict__ out, int n, int across, int down, int along)
{
    int a = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y;
    if (a < 1 || a >= n - 1 || b < 1 || b >= n - 1) return;
    int p = a * across + b * down + along;
    float behind = in[p - along], here = in[p];
    for (int c = 1; c < n - 1; c++, p += along) {
        float ahead = in[p + along];
        out[p] = 0.4f * here + 0.1f * (behind + ahead + in[p - across] + in[p + across] + in[p - down] + in[p + down]);
        behind = here;
        here = ahead;
    }
}

__global__ void box27(const float* in, float* out, int n)
{
    int x = threadIdx.x + 1, y = blockIdx.x + 1, z = blockIdx.y + 1;
    float sum = 0;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) sum += in[AT(x + dx, y + dy, z + dz)];
    out[AT(x, y, z)] = sum * (1.0f / 27);
}

__global__ void star25(const float* __restrict__ in, float* __restrict__ out, int n)
{
    const float w[4] = {1.6f, -0.2f, 0.0254f, -0.0018f};
    int x = blockIdx.x * 32 + threadIdx.x + 4, y = blockIdx.y * 8 + threadIdx.y + 4, z = blockIdx.z + 4;
    float sum = -8.54f * in[AT(x, y, z)];
    for (int d = 1; d <= 4; d++)
        sum += w[d - 1] * (in[AT(x - d, y, z)] + in[AT(x + d, y, z)] + in[AT(x, y - d, z)] +
                           in[AT(x, y + d, z)] + in[AT(x, y, z - d)] + in[AT(x, y, z + d)]);
    out[AT(x, y, z)] = sum;
}

int main()
{
    Buffer<float> in(random_values<float>(288 * 288 * 288, 100, 0.01)), out(288 * 288 * 288);

    time_launch("cell-32x4x2-n256", [&] { seven_point<<<dim3(8, 64, 128), dim3(32, 4, 2)>>>(in, out, 256); });
    time_launch("cell-8x8x8-n150", [&] { seven_point<<<dim3(19, 19, 19), dim3(8, 8, 8)>>>(in, out, 150); });
    time_launch("shared-cube-n152", [&] { shared_cube<<<dim3(25, 25, 25), dim3(8, 8, 8)>>>(in, out, 152); });
    time_launch("sweep-z-n288", [&] { sweep<<<dim3(9, 36), dim3(32, 8)>>>(in, out, 288, 1, 288, 288 * 288); });
    time_launch("sweep-x-n160", [&] { sweep<<<dim3(10, 10), dim3(16, 16)>>>(in, out, 160, 160, 160 * 160, 1); });
    time_launch("box27-n162", [&] { box27<<<dim3(160, 160), 160>>>(in, out, 162); });
    time_launch("star25-n168", [&] { star25<<<dim3(5, 20, 160), dim3(32, 8)>>>(in, out, 168); });
    return 0;
}
