TEST_CASE("1 x 1") { convolves(1, 1); }
TEST_CASE("2 x 18") { convolves(2, 18); }
TEST_CASE("33 x 2") { convolves(33, 2); }
TEST_CASE("63 x 49" * large()) { convolves(63, 49); }

TEST_CASE("the image ends at each place in a block's halo" * large()) {
  for (int size = 32; size <= 35; ++size) {
    convolves(size, 36);
    convolves(36, size);
  }
}

TEST_CASE("the widest image and the tallest" * large()) {
  convolves(1, 1024);
  convolves(1024, 1);
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) convolves(5, 18, scale);
}

TEST_CASE("more than 65,536 pixels" * large()) { convolves(65, 1024); }
TEST_CASE("all zeros" * large()) { convolves(5, 18, 0); }
