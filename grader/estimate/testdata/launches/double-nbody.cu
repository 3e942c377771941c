// Compares all-pairs gravity in double, float and mixed precision, with and without shared tiles.
#include "timing.h"

template <typename Real>
struct Body {
    Real x, y, z, m;
};

__device__ float inverseRoot(float v) { return rsqrtf(v); }
__device__ double inverseRoot(double v) { return rsqrt(v); }

template <bool UsePow>
__global__ void forcesDirect(const Body<double>* bodies, double* acc, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Body<double> me = bodies[i];
    double ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        double dx = bodies[j].x - me.x, dy = bodies[j].y - me.y, dz = bodies[j].z - me.z;
        double r2 = dx * dx + dy * dy + dz * dz + 1e-4;
        double f = bodies[j].m / (UsePow ? pow(r2, 1.5) : r2 * sqrt(r2));
        ax += f * dx, ay += f * dy, az += f * dz;
    }
    acc[3 * i] = ax, acc[3 * i + 1] = ay, acc[3 * i + 2] = az;
}

// Each blockIdx.y handles `share` of the sources and writes partial sums of its own.
template <typename Real, typename Sum>
__global__ void forcesTiled(const Body<Real>* bodies, double* acc, int share) {
    __shared__ Body<Real> tile[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    Body<Real> me = bodies[i];
    Sum ax = 0, ay = 0, az = 0;
    for (int first = 0; first < share; first += 128) {
        tile[threadIdx.x] = bodies[blockIdx.y * share + first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < 128; j++) {
            Real dx = tile[j].x - me.x, dy = tile[j].y - me.y, dz = tile[j].z - me.z;
            Real inv = inverseRoot(dx * dx + dy * dy + dz * dz + Real(1e-4));
            Real f = tile[j].m * inv * inv * inv;
            ax += f * dx, ay += f * dy, az += f * dz;
        }
        __syncthreads();
    }
    double* mine = acc + 3 * (blockIdx.y * gridDim.x * 128 + i);
    mine[0] = ax, mine[1] = ay, mine[2] = az;
}

int main() {
    const int n = 4096;
    Buffer<double> wide(random_values<double>(4 * n, 100000, 1e-3)), acc(3 * n * 32);
    Buffer<float> narrow(random_values<float>(4 * n, 100000, 1e-3));
    auto* d = reinterpret_cast<const Body<double>*>(wide.data);
    auto* f = reinterpret_cast<const Body<float>*>(narrow.data);

    time_launch("direct-sqrt-n3000", [&] { forcesDirect<false><<<12, 256>>>(d, acc, 3000); });
    time_launch("direct-pow-n1200", [&] { forcesDirect<true><<<19, 64>>>(d, acc, 1200); });
    time_launch("tiled-double", [&] { forcesTiled<double, double><<<32, 128>>>(d, acc, n); });
    time_launch("tiled-float", [&] { forcesTiled<float, float><<<32, 128>>>(f, acc, n); });
    time_launch("split-double", [&] { forcesTiled<double, double><<<dim3(32, 32), 128>>>(d, acc, 128); });
    time_launch("split-mixed", [&] { forcesTiled<float, double><<<dim3(32, 32), 128>>>(f, acc, 128); });
    time_launch("split-float", [&] { forcesTiled<float, float><<<dim3(32, 32), 128>>>(f, acc, 128); });
    return 0;
}
