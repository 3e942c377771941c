// expect: passed
// The lecture's kernels and threshold, with the first distances set by a kernel.
constexpr int kUnseen = -1;

// A warp for each vertex of the frontier, which is queue[first] to queue[end - 1].
__global__ void push(const int* row_start, const int* neighbours, int* distance, int* queue,
                     int* queue_end, int first, int end, int level) {
  const int at = first + (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (at >= end) return;
  const int vertex = queue[at], last = row_start[vertex + 1];
  for (int edge = row_start[vertex] + threadIdx.x % 32; edge < last; edge += 32) {
    const int other = neighbours[edge];
    if (atomicCAS(&distance[other], kUnseen, level + 1) == kUnseen)
      queue[atomicAdd(queue_end, 1)] = other;
  }
}

// A thread for each vertex of the graph.
__global__ void pull(const int* row_start, const int* neighbours, volatile int* distance,
                     int* queue, int* queue_end, int vertices, int level) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= vertices || distance[vertex] != kUnseen) return;
  const int last = row_start[vertex + 1];
  for (int edge = row_start[vertex]; edge < last; ++edge) {
    if (distance[neighbours[edge]] == level) {
      distance[vertex] = level + 1;
      queue[atomicAdd(queue_end, 1)] = vertex;
      return;
    }
  }
}

__global__ void start(int* distance, int* queue, int* queue_end, int vertices, int source) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) distance[vertex] = vertex == source ? 0 : kUnseen;
  if (vertex == 0) {
    queue[0] = source;
    *queue_end = 1;
  }
}

// The arrays are on the device. The source has the distance 0, and is alone in the queue.
void search(const int* row_start, const int* neighbours, int* distance, int* queue, int* queue_end,
            int vertices) {
  for (int level = 0, first = 0, end = 1; first < end; ++level) {
    const int frontier = end - first;
    if (frontier > vertices / 20) {
      pull<<<(vertices + 255) / 256, 256>>>(row_start, neighbours, distance, queue, queue_end,
                                            vertices, level);
    } else {
      push<<<(frontier + 7) / 8, 256>>>(row_start, neighbours, distance, queue, queue_end, first,
                                        end, level);
    }
    first = end;
    cudaMemcpy(&end, queue_end, sizeof(int), cudaMemcpyDeviceToHost);
  }
}

void bfs(const int* row_start, const int* neighbours, int vertices, int source, int* distance) {
  const int edges = row_start[vertices];
  int *d_row_start, *d_neighbours, *d_distance, *d_queue, *d_queue_end;
  cudaMalloc(&d_row_start, (vertices + 1) * sizeof(int));
  cudaMalloc(&d_neighbours, edges * sizeof(int));
  cudaMalloc(&d_distance, vertices * sizeof(int));
  cudaMalloc(&d_queue, vertices * sizeof(int));
  cudaMalloc(&d_queue_end, sizeof(int));
  cudaMemcpy(d_row_start, row_start, (vertices + 1) * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(d_neighbours, neighbours, edges * sizeof(int), cudaMemcpyHostToDevice);

  start<<<(vertices + 255) / 256, 256>>>(d_distance, d_queue, d_queue_end, vertices, source);
  search(d_row_start, d_neighbours, d_distance, d_queue, d_queue_end, vertices);

  cudaMemcpy(distance, d_distance, vertices * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_row_start);
  cudaFree(d_neighbours);
  cudaFree(d_distance);
  cudaFree(d_queue);
  cudaFree(d_queue_end);
}
