// Compares quadratic sorts: odd-even transposition, rank sort, and insertion sort in per-thread arrays.
#include "timing.h"

__global__ void odd_even(const int* in, int* out)
{
    extern __shared__ int a[];
    int n = 2 * blockDim.x;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        a[i] = in[blockIdx.x * n + i];
    __syncthreads();
    for (int phase = 0; phase < n; phase++) {
        int i = 2 * threadIdx.x + phase % 2;
        if (i + 1 < n && a[i] > a[i + 1]) {
            int tmp = a[i];
            a[i] = a[i + 1];
            a[i + 1] = tmp;
        }
        __syncthreads();
    }
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[blockIdx.x * n + i] = a[i];
}

__global__ void rank_sort(const int* in, int* out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int mine = in[i], rank = 0;
    for (int j = 0; j < n; j++)
        if (in[j] < mine || (in[j] == mine && j < i))
            rank++;
    out[rank] = mine;
}

template <int LEN, bool LOCAL>
__global__ void insertion(const int* in, int* out, int lists)
{
    int list = blockIdx.x * blockDim.x + threadIdx.x;
    if (list >= lists)
        return;
    int local[LEN];
    int* a = LOCAL ? local : out + list * LEN;
    for (int i = 0; i < LEN; i++) {
        int key = in[list * LEN + i], j = i;
        while (j > 0 && a[j - 1] > key) {
            a[j] = a[j - 1];
            j--;
        }
        a[j] = key;
    }
    if (LOCAL)
        for (int i = 0; i < LEN; i++)
            out[list * LEN + i] = a[i];
}

int main()
{
    const int n = 1 << 22;
    std::vector<int> rising = random_values<int>(n, 40);
    for (int i = 0; i < n; i++)
        rising[i] += 10 * i;
    Buffer<int> in(random_values<int>(n, 1 << 30)), nearly(rising), out(n);
    time_launch("odd-even-one-block", [&] { odd_even<<<1, 1000, 8000>>>(in, out); });
    time_launch("odd-even-600-blocks", [&] { odd_even<<<600, 128, 1024>>>(in, out); });
    time_launch("rank-10000", [&] { rank_sort<<<40, 256>>>(in, out, 10000); });
    time_launch("insertion-local-16", [&] { insertion<16, true><<<1563, 128>>>(in, out, 200000); });
    time_launch("insertion-local-64", [&] { insertion<64, true><<<313, 96>>>(in, out, 30000); });
    time_launch("insertion-nearly-sorted", [&] { insertion<64, true><<<313, 96>>>(nearly, out, 30000); });
    time_launch("insertion-global-64", [&] { insertion<64, false><<<157, 128>>>(in, out, 20000); });
    return 0;
}
