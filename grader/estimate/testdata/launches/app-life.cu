// Compares Game of Life steps on int, byte and bit boards, with wrapping, tiles and swapped axes.
#include "timing.h"

template <typename Cell, bool SWAPPED>
__global__ void step_wrapped(const Cell* board, Cell* next, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (SWAPPED) {
        int t = x;
        x = y;
        y = t;
    }
    if (x >= w || y >= h) return;
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy) alive += board[(y + dy + h) % h * w + (x + dx + w) % w];
    next[y * w + x] = alive == 3 || (alive == 2 && board[y * w + x]);
}

__global__ void step_ghost_cells(const int* board, int* next, int w)
{
    int pitch = w + 2;
    int i = (blockIdx.y * blockDim.y + threadIdx.y + 1) * pitch + blockIdx.x * blockDim.x + threadIdx.x + 1;
    int alive = board[i - pitch - 1] + board[i - pitch] + board[i - pitch + 1] + board[i - 1] + board[i + 1] +
                board[i + pitch - 1] + board[i + pitch] + board[i + pitch + 1];
    next[i] = (alive | board[i]) == 3;
}

// Each generation spoils one more ring of the tile, so only its middle is written.
__global__ void steps_in_tile(const char* board, char* next, int size, int generations)
{
    __shared__ char tile[32][32];
    int tx = threadIdx.x, ty = threadIdx.y, inner = 32 - 2 * generations;
    int x = blockIdx.x * inner + tx - generations, y = blockIdx.y * inner + ty - generations;
    bool on_board = x >= 0 && y >= 0 && x < size && y < size;
    int edge = min(min(tx, 31 - tx), min(ty, 31 - ty));
    char me = on_board ? board[y * size + x] : 0;
    for (int g = 0; g < generations; g++) {
        tile[ty][tx] = me;
        __syncthreads();
        if (edge > 0 && on_board) {
            int alive = -me;
            for (int k = 0; k < 9; k++) alive += tile[ty + k / 3 - 1][tx + k % 3 - 1];
            me = (alive | me) == 3;
        }
        __syncthreads();
    }
    if (edge >= generations && on_board) next[y * size + x] = me;
}

__global__ void step_bits(const unsigned* board, unsigned* next, int words, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    unsigned ones = 0, twos = 0, more = 0;
    auto add = [&](unsigned v) {
        unsigned carry = ones & v;
        ones ^= v;
        more |= twos & carry;
        twos ^= carry;
    };
    for (int dy = -1; dy <= 1; dy++) {
        const unsigned* row = board + ((y + dy) & (h - 1)) * words;
        add(row[x] << 1 | row[(x - 1) & (words - 1)] >> 31);
        add(row[x] >> 1 | row[(x + 1) & (words - 1)] << 31);
        if (dy) add(row[x]);
    }
    next[y * words + x] = twos & ~more & (ones | board[y * words + x]);
}

int main()
{
    Buffer<int> ints(random_values<int>(3586 * 3586, 2)), next_ints(3586 * 3586);
    Buffer<char> bytes(random_values<char>(2000 * 2000, 2)), next_bytes(2000 * 2000);
    Buffer<unsigned> bits(random_values<unsigned>(512 * 8192, 0xffffffffu)), next_bits(512 * 8192);
    dim3 square(16, 16);
    time_launch("int-wrapped", [&] { step_wrapped<int, false><<<dim3(94, 94), square>>>(ints, next_ints, 1500, 1500); });
    time_launch("int-swapped-axes", [&] { step_wrapped<int, true><<<dim3(47, 188), dim3(32, 8)>>>(ints, next_ints, 1500, 1500); });
    time_launch("byte-blocks-of-4x4", [&] { step_wrapped<char, false><<<dim3(250, 250), dim3(4, 4)>>>(bytes, next_bytes, 1000, 1000); });
    time_launch("int-ghost-cells", [&] { step_ghost_cells<<<dim3(56, 896), dim3(64, 4)>>>(ints, next_ints, 3584); });
    time_launch("tile-1-generation", [&] { steps_in_tile<<<dim3(67, 67), dim3(32, 32)>>>(bytes, next_bytes, 2000, 1); });
    time_launch("tile-6-generations", [&] { steps_in_tile<<<dim3(50, 50), dim3(32, 32)>>>(bytes, next_bytes, 1000, 6); });
    time_launch("bit-board", [&] { step_bits<<<dim3(4, 8192), 128>>>(bits, next_bits, 512, 8192); });
    return 0;
}
