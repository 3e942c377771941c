// Compares all-pairs gravity: plain, tiled, split across a warp and in double, and the position update.
#include "timing.h"

#define SOFTENING 1e-3f

struct Body {
  float x, y, z, vx, vy, vz, mass;
};

__global__ void forcesPlain(const Body* p, float3* acc, int n) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i >= n) return;
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; j++) {
    if (j == i) continue;
    float dx = p[j].x - p[i].x, dy = p[j].y - p[i].y, dz = p[j].z - p[i].z;
    float r = sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
    float f = p[j].mass / (r * r * r);
    ax += f * dx, ay += f * dy, az += f * dz;
  }
  acc[i] = make_float3(ax, ay, az);
}

__device__ void attract(float4 me, float4 other, float3& a) {
  float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
  float inv = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
  float f = other.w * inv * inv * inv;
  a.x += f * dx, a.y += f * dy, a.z += f * dz;
}

__global__ void forcesTiled(const float4* p, float3* acc, int sources) {
  extern __shared__ float4 tile[];
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  float4 me = p[i];
  float3 a = {0, 0, 0};
  for (int start = 0; start < sources; start += blockDim.x) {
    tile[threadIdx.x] = p[start + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < blockDim.x; j++) attract(me, tile[j], a);
    __syncthreads();
  }
  acc[i] = a;
}

__global__ void forcesWarp(const float4* __restrict__ p, float3* acc, int n) {
  int i = blockDim.y * blockIdx.x + threadIdx.y;
  float3 a = {0, 0, 0};
  for (int j = threadIdx.x; j < n; j += 32) attract(p[i], p[j], a);
  for (int d = 16; d; d /= 2) {
    a.x += __shfl_down_sync(~0u, a.x, d);
    a.y += __shfl_down_sync(~0u, a.y, d);
    a.z += __shfl_down_sync(~0u, a.z, d);
  }
  if (threadIdx.x == 0) acc[i] = a;
}

__global__ void potential(const double* x, const double* y, const double* z, double* phi, int n) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i >= n) return;
  double sum = 0;
  for (int j = 0; j < n; j++) {
    double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
    sum -= 1.0 / sqrt(dx * dx + dy * dy + dz * dz + 1e-6);
  }
  phi[i] = sum;
}

__global__ void drift(Body* p, float dt, int n) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i < n) p[i].x += p[i].vx * dt, p[i].y += p[i].vy * dt, p[i].z += p[i].vz * dt;
}

int main() {
  const int many = 3000000;
  Buffer<float> raw(random_values<float>(7 * many, 10000, 1e-3));
  Buffer<double> xyz(random_values<double>(3 * 3000, 10000, 1e-3)), phi(3000);
  Buffer<float3> acc(1 << 17);
  Body* bodies = (Body*)raw.data;
  float4* points = (float4*)raw.data;
  time_launch("plain-4000", [&] { forcesPlain<<<16, 256>>>(bodies, acc, 4000); });
  time_launch("tiled-256", [&] { forcesTiled<<<24, 256, 4096>>>(points, acc, 6144); });
  time_launch("tiled-32", [&] { forcesTiled<<<192, 32, 512>>>(points, acc, 6144); });
  time_launch("tracers-512-sources", [&] { forcesTiled<<<1024, 128, 2048>>>(points, acc, 512); });
  time_launch("warp-per-body", [&] { forcesWarp<<<768, dim3(32, 8)>>>(points, acc, 6144); });
  time_launch("potential-double", [&] { potential<<<30, 100>>>(xyz, xyz + 3000, xyz + 6000, phi, 3000); });
  time_launch("drift-structs", [&] { drift<<<(many + 255) / 256, 256>>>(bodies, 0.01f, many); });
  return 0;
}
