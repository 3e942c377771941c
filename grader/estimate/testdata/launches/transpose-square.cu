// Compares square transposes: direct, through a shared tile, padded, swizzled and in place.
#include "timing.h"

#define TILE 32
#define ROWS 8

__global__ void scatteredWrites(float *out, const float *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * n + y] = in[y * n + x];
}

__global__ void scatteredReads(float *out, const float *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * n + x] = in[x * n + y];
}

template <int PAD>
__global__ void tiled(float *out, const float *in, int n)
{
    __shared__ float tile[TILE][TILE + PAD];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int r = 0; r < TILE; r += ROWS)
        tile[threadIdx.y + r][threadIdx.x] = in[(top + threadIdx.y + r) * n + left + threadIdx.x];
    __syncthreads();
    for (int r = 0; r < TILE; r += ROWS)
        out[(left + threadIdx.y + r) * n + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y + r];
}

__global__ void swizzled(float *out, const float *in, int n)
{
    __shared__ float tile[TILE * TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    tile[ty * TILE + (tx ^ ty)] = in[(blockIdx.y * TILE + ty) * n + blockIdx.x * TILE + tx];
    __syncthreads();
    out[(blockIdx.x * TILE + ty) * n + blockIdx.y * TILE + tx] = tile[tx * TILE + (tx ^ ty)];
}

__global__ void inPlace(float *a, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > y) {
        float upper = a[y * n + x];
        a[y * n + x] = a[x * n + y];
        a[x * n + y] = upper;
    }
}

int main()
{
    const int N = 4096, S = 1792;
    Buffer<float> a(random_values<float>(N * N, 1000)), b(N * N);
    const dim3 flat(TILE, ROWS), tiles(N / TILE, N / TILE);

    time_launch("scattered-writes-n4096", [&] { scatteredWrites<<<dim3(N / 32, N / 8), flat>>>(b, a, N); });
    time_launch("scattered-reads-n4096", [&] { scatteredReads<<<dim3(N / 32, N / 8), flat>>>(b, a, N); });
    time_launch("scattered-writes-16x16-n1792", [&] { scatteredWrites<<<dim3(S / 16, S / 16), dim3(16, 16)>>>(b, a, S); });
    time_launch("tiled-n4096", [&] { tiled<0><<<tiles, flat>>>(b, a, N); });
    time_launch("tiled-n1792", [&] { tiled<0><<<dim3(S / TILE, S / TILE), flat>>>(b, a, S); });
    time_launch("padded-n4096", [&] { tiled<1><<<tiles, flat>>>(b, a, N); });
    time_launch("swizzled-32x32-n4096", [&] { swizzled<<<tiles, dim3(TILE, TILE)>>>(b, a, N); });
    time_launch("in-place-n4096", [&] { inPlace<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(a, N); });
    return 0;
}
