// Compares ray-sphere tracing with the scene in global, constant and shared memory, bounces and ray marching.
#include "timing.h"

struct Vec {
  float x, y, z;
  __device__ Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  __device__ Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  __device__ Vec operator*(float s) const { return {x * s, y * s, z * s}; }
  __device__ float dot(Vec o) const { return x * o.x + y * o.y + z * o.z; }
  __device__ Vec unit() const { return *this * (1 / sqrtf(dot(*this))); }
};

struct Sphere {
  Vec centre;
  float radius;
  Vec colour;
};

enum class Where { Global, Constant, Shared };
constexpr int MaxSpheres = 400;
__constant__ Sphere constantScene[MaxSpheres];

__device__ Vec trace(const Sphere* scene, int count, Vec dir, int bounces) {
  Vec origin{0, 0, 0}, light{0, 0, 0};
  for (float weight = 1; bounces-- > 0; weight *= 0.5f) {
    int hit = -1;
    float nearest = 1e30f;
    for (int s = 0; s < count; ++s) {
      Vec to = scene[s].centre - origin;
      float b = to.dot(dir), disc = b * b - to.dot(to) + scene[s].radius * scene[s].radius;
      if (disc <= 0) continue;
      float t = b - sqrtf(disc);
      if (t > 1e-3f && t < nearest) nearest = t, hit = s;
    }
    if (hit < 0) break;
    origin = origin + dir * nearest;
    Vec normal = (origin - scene[hit].centre).unit();
    light = light + scene[hit].colour * (weight * fmaxf(0.1f, normal.y));
    dir = dir - normal * (2 * dir.dot(normal));
  }
  return light;
}

template <Where where>
__global__ void render(Vec* image, int w, int h, const Sphere* scene, int count, int bounces) {
  if (where == Where::Constant) scene = constantScene;
  if (where == Where::Shared) {
    __shared__ Sphere cached[MaxSpheres];
    for (int s = threadIdx.y * blockDim.x + threadIdx.x; s < count; s += blockDim.x * blockDim.y) cached[s] = scene[s];
    __syncthreads();
    scene = cached;
  }
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) image[y * w + x] = trace(scene, count, Vec{x - w / 2.f, y - h / 2.f, float(w)}.unit(), bounces);
}

__global__ void march(Vec* image, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  Vec dir = Vec{x - w / 2.f, y - h / 2.f, float(w)}.unit();
  float t = 0;
  int step = 0;
  for (; step < 64 && t < 40; ++step) {
    Vec p = dir * t, cell{p.x - 4 * floorf(p.x / 4) - 2, p.y - 4 * floorf(p.y / 4) - 2, p.z - 4 * floorf(p.z / 4) - 2};
    float distance = sqrtf(cell.dot(cell)) - 1.1f;
    if (distance < 1e-3f) break;
    t += distance;
  }
  image[y * w + x] = Vec{1, 0.8f, 0.6f} * (1 - step / 64.f);
}

static float between(float a, float b) { return a + (b - a) * (next_random() % 1000) / 1000; }

int main() {
  std::vector<Sphere> spheres(MaxSpheres);
  for (Sphere& s : spheres)
    s = {{between(-10, 10), between(-7, 7), between(15, 30)}, between(0.4f, 1.5f), {between(0, 1), between(0, 1), 0.5f}};
  check(cudaMemcpyToSymbol(constantScene, spheres.data(), sizeof constantScene));
  Buffer<Sphere> scene(spheres);
  Buffer<Vec> image(2560 * 1440);
  const dim3 block(16, 16), grid(50, 38);
  time_launch("global", [&] { render<Where::Global><<<grid, block>>>(image, 800, 600, scene, 50, 1); });
  time_launch("constant", [&] { render<Where::Constant><<<grid, block>>>(image, 800, 600, scene, 50, 1); });
  time_launch("shared", [&] { render<Where::Shared><<<grid, block>>>(image, 800, 600, scene, 50, 1); });
  time_launch("three-spheres-1440p", [&] { render<Where::Global><<<dim3(80, 360), dim3(32, 4)>>>(image, 2560, 1440, scene, 3, 1); });
  time_launch("bounces", [&] { render<Where::Global><<<dim3(50, 38), dim3(8, 8)>>>(image, 400, 300, scene, 80, 5); });
  time_launch("bounces-thumbnail", [&] { render<Where::Shared><<<dim3(4, 3), dim3(32, 24)>>>(image, 128, 72, scene, 400, 8); });
  time_launch("marching", [&] { march<<<dim3(40, 60), dim3(16, 8)>>>(image, 640, 480); });
  return 0;
}
