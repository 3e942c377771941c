// expect: passed past=weighted_instructions
// Carves three arrays out of bytes, and keeps the sums in the third.
__global__ void series_product(const double* x, const double* y, double* z) {
  extern __shared__ __align__(8) unsigned char bytes[];
  double* xs = reinterpret_cast<double*>(bytes);
  double *ys = xs + 256, *zs = xs + 512;
  unsigned k = threadIdx.x;
  xs[k] = x[k];
  ys[k] = y[k];
  zs[k] = 0;
  __syncthreads();
  for (unsigned i = 0; i < blockDim.x; ++i) {
    if (i <= k) zs[k] = fma(xs[k - i], ys[i], zs[k]);
  }
  __syncthreads();
  z[k] = zs[k];
}
