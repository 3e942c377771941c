// Compares blurs and bilinear resampling through textures with the same work on global memory.
#include "timing.h"

const int SIZE = 2048;

__global__ void blur_texture(cudaTextureObject_t image, float* out, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) sum += tex2D<float>(image, x + dx + 0.5f, y + dy + 0.5f);
    out[y * SIZE + x] = sum;
}

__device__ float pixel(const float* image, int x, int y) {
    return __ldg(&image[min(max(y, 0), SIZE - 1) * SIZE + min(max(x, 0), SIZE - 1)]);
}

__global__ void blur_global(const float* image, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) sum += pixel(image, x + dx, y + dy);
    out[y * SIZE + x] = sum;
}

__global__ void rotate_texture(cudaTextureObject_t image, float* out, float c, float s) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = x - SIZE / 2, v = y - SIZE / 2;
    out[y * SIZE + x] = tex2D<float>(image, c * u - s * v + SIZE / 2, s * u + c * v + SIZE / 2);
}

__global__ void rotate_global(const float* image, float* out, float c, float s) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = x - SIZE / 2, v = y - SIZE / 2;
    float px = c * u - s * v + SIZE / 2, py = s * u + c * v + SIZE / 2;
    int i = floorf(px), j = floorf(py);
    float a = px - i, b = py - j;
    out[y * SIZE + x] = (1 - b) * ((1 - a) * pixel(image, i, j) + a * pixel(image, i + 1, j)) +
                        b * ((1 - a) * pixel(image, i, j + 1) + a * pixel(image, i + 1, j + 1));
}

__global__ void enlarge(cudaTextureObject_t image, float* out, int width, float scale) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = tex2D<float>(image, (x + 0.5f) * scale, (y + 0.5f) * scale);
}

static cudaTextureObject_t make_texture(cudaArray_t array, cudaTextureFilterMode filter) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = filter;
    sampling.readMode = cudaReadModeElementType;
    cudaTextureObject_t texture;
    check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

int main() {
    std::vector<float> host = random_values<float>(SIZE * SIZE, 256, 1.0 / 255);
    Buffer<float> image(host), out(3200 * 3200);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    check(cudaMallocArray(&array, &format, SIZE, SIZE));
    check(cudaMemcpy2DToArray(array, 0, 0, host.data(), SIZE * 4, SIZE * 4, SIZE, cudaMemcpyHostToDevice));
    cudaTextureObject_t nearest = make_texture(array, cudaFilterModePoint);
    cudaTextureObject_t linear = make_texture(array, cudaFilterModeLinear);
    dim3 block(16, 16), grid(SIZE / 16, SIZE / 16);

    time_launch("blur-3x3-texture", [&] { blur_texture<<<grid, block>>>(nearest, out, 1); });
    time_launch("blur-9x9-texture-corner", [&] { blur_texture<<<dim3(40, 40), block>>>(nearest, out, 4); });
    time_launch("blur-3x3-global", [&] { blur_global<<<grid, block>>>(image, out); });
    time_launch("rotate-30-texture", [&] { rotate_texture<<<grid, block>>>(linear, out, 0.866f, 0.5f); });
    time_launch("rotate-30-global", [&] { rotate_global<<<grid, block>>>(image, out, 0.866f, 0.5f); });
    time_launch("rotate-80-global-rows", [&] { rotate_global<<<dim3(8, SIZE), 256>>>(image, out, 0.174f, 0.985f); });
    time_launch("enlarge-texture", [&] { enlarge<<<dim3(100, 400), dim3(32, 8)>>>(linear, out, 3200, 0.64f); });

    cudaDestroyTextureObject(nearest);
    cudaDestroyTextureObject(linear);
    cudaFreeArray(array);
    return 0;
}
