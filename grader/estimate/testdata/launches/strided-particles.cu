// Compares particle updates on an array of structs, a struct of arrays and aligned vectors.
#include "timing.h"

struct Particle {
    float x, y, z;
    float vx, vy, vz;
    float mass;
    int id;
    float charge;
};

struct Particles {
    float *x, *y, *z, *vx, *vy, *vz;
};

__global__ void move_aos(Particle* p, int n, float dt) {
    const int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i >= n) return;
    p[i].x += p[i].vx * dt;
    p[i].y += p[i].vy * dt;
    p[i].z += p[i].vz * dt;
}

__global__ void move_staged(Particle* p, float dt) {
    __shared__ float words[128 * 9];
    float* mine = reinterpret_cast<float*>(p + blockIdx.x * 128);
    for (int k = threadIdx.x; k < 128 * 9; k += 128) words[k] = mine[k];
    __syncthreads();
    for (int axis = 0; axis < 3; axis++) words[threadIdx.x * 9 + axis] += words[threadIdx.x * 9 + 3 + axis] * dt;
    __syncthreads();
    for (int k = threadIdx.x; k < 128 * 9; k += 128) mine[k] = words[k];
}

__global__ void move_soa(Particles p, int n, float dt) {
    const int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i >= n) return;
    p.x[i] += p.vx[i] * dt;
    p.y[i] += p.vy[i] * dt;
    p.z[i] += p.vz[i] * dt;
}

template <class Vec>
__global__ void move_vectors(Vec* position, const Vec* velocity, int n, float dt) {
    const int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i >= n) return;
    Vec r = position[i];
    const Vec v = velocity[i];
    r.x += v.x * dt;
    r.y += v.y * dt;
    r.z += v.z * dt;
    position[i] = r;
}

__global__ void read_mass(const Particle* p, float* mass, int n) {
    const int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n) mass[i] = p[i].mass;
}

int main() {
    const int n = 5120000, blocks = n / 256;
    Buffer<Particle> aos(n);
    Buffer<float> f(8 * n);
    float* base = f;
    Particles soa{base, base + n, base + 2 * n, base + 3 * n, base + 4 * n, base + 5 * n};

    time_launch("aos", [&] { move_aos<<<blocks, 256>>>(aos, n, 0.01f); });
    time_launch("aos-640k", [&] { move_aos<<<blocks / 8, 256>>>(aos, n / 8, 0.01f); });
    time_launch("aos-staged", [&] { move_staged<<<n / 128, 128>>>(aos, 0.01f); });
    time_launch("soa", [&] { move_soa<<<blocks, 256>>>(soa, n, 0.01f); });
    time_launch("float3", [&] { move_vectors<<<blocks, 256>>>((float3*)base, (float3*)base + n, n, 0.01f); });
    time_launch("float4", [&] { move_vectors<<<blocks, 256>>>((float4*)base, (float4*)base + n, n, 0.01f); });
    time_launch("aos-one-field", [&] { read_mass<<<blocks, 256>>>(aos, f, n); });
    return 0;
}
