#include "isa/texture_fetch.h"

#include <algorithm>
#include <cstring>

#include "isa/float_format.h"
#include "isa/form.h"

namespace grader::isa {
namespace {

using AddressMode = Texture::AddressMode;
using Texel = std::array<uint32_t, 4>;
using Index = std::array<int64_t, 3>;

// Filtering places a coordinate between two texels to one part in this many.
constexpr int kSteps = 256;
// A normalized coordinate is first cut to this precision.
constexpr double kNormalizedSteps = 0x1p21;

uint32_t bits_of_float(double x) { return std::bit_cast<uint32_t>(static_cast<float>(x)); }

std::optional<int64_t> resolve(int64_t index, int64_t extent, AddressMode mode) {
  if (extent <= 0) return std::nullopt;
  if (index >= 0 && index < extent) return index;
  const auto modulo = [&](int64_t period) { return (index % period + period) % period; };
  switch (mode) {
    case AddressMode::kWrap:
      return modulo(extent);
    case AddressMode::kMirror:
      return std::min(modulo(2 * extent), 2 * extent - 1 - modulo(2 * extent));
    case AddressMode::kClamp:
      return std::clamp<int64_t>(index, 0, extent - 1);
    default:
      return std::nullopt;
  }
}

// Each axis in turn splits every weight in two, and weights stay whole steps. Bit i of an index
// picks the far side along axis i.
std::array<int, 8> corner_weights(const std::array<int, 3>& fractions) {
  std::array<int, 8> weights{kSteps};
  for (const int axis : {2, 0, 1}) {
    for (int near = 0; near < 8; ++near) {
      if ((near >> axis & 1) != 0) continue;
      const int tie = axis == 1 && near % 2 == 0 ? 1 : 0;
      const int share = (weights[near] * fractions[axis] + kSteps / 2 - tie) / kSteps;
      weights[near | 1 << axis] = share;
      weights[near] -= share;
    }
  }
  return weights;
}

// Four texels, each cut off 27 bits below the largest of them.
double blend_slice(const double* values, const int* weights) {
  double largest = FLT_MIN;
  for (int i = 0; i < 4; ++i) largest = std::fmax(largest, std::abs(values[i]));
  const double unit = std::isinf(largest) ? 1 : power_of_two(std::ilogb(largest) - 27);
  double sum = 0;
  for (int i = 0; i < 4; ++i) sum += weights[i] * std::trunc(values[i] / unit);
  return sum * unit / kSteps;
}

class Sampler {
 public:
  Sampler(const Texture& texture, const TextureFetch& fetch, const ReadTexel& read)
      : texture_(texture), fetch_(fetch), read_(read) {}

  [[nodiscard]] Texel sample(const std::array<uint32_t, 4>& coordinates) const {
    const bool returns_floats =
        texture_.channel == Texture::Channel::kFloat || texture_.normalized_float;
    const bool filters = texture_.linear_filter && returns_floats && !texture_.linear_memory &&
                         !fetch_.integer_coordinates;
    Index corner{};
    std::array<int, 3> fractions{};
    if (fetch_.layered) corner[2] = coordinates[0];
    for (int axis = 0; axis < axes(); ++axis) {
      const uint32_t bits =
          axis < fetch_.dimensions ? coordinates[axis + (fetch_.layered ? 1 : 0)] : 0;
      if (fetch_.integer_coordinates) {
        corner[axis] = static_cast<int32_t>(bits);
      } else if (filters || fetch_.gathered_channel) {
        const auto steps =
            static_cast<int64_t>(std::floor((position(axis, bits) - 0.5) * kSteps + 0.5));
        corner[axis] = steps >> 8;
        fractions[axis] = static_cast<int>(steps & (kSteps - 1));
      } else {
        corner[axis] = static_cast<int64_t>(std::floor(position(axis, bits)));
      }
    }
    if (fetch_.gathered_channel) return gather(corner, *fetch_.gathered_channel);
    return filters ? filter(corner, fractions) : texel(corner);
  }

 private:
  // The hardware treats one dimension as two, with y = 0, and so may blend in a border.
  [[nodiscard]] int axes() const { return std::max(fetch_.dimensions, 2); }

  // In texels.
  [[nodiscard]] double position(int axis, uint32_t bits) const {
    const double x = decode(Type::kF32, bits, true);
    const auto extent = static_cast<double>(texture_.extent[axis]);
    double texels = std::isnan(x) ? 0 : std::clamp(x, -0x1p24, 0x1p24);
    if (texture_.normalized_coordinates)
      texels = std::floor(texels * kNormalizedSteps) / kNormalizedSteps * extent;
    const bool clamps = address_mode(axis) == AddressMode::kClamp && !fetch_.gathered_channel;
    return clamps ? std::max(std::min(texels, extent - 0.5), 0.5) : texels;
  }

  [[nodiscard]] AddressMode address_mode(int axis) const {
    if (texture_.linear_memory) return AddressMode::kBorder;
    const AddressMode mode = texture_.address_modes[axis];
    const bool applies = mode == AddressMode::kBorder || texture_.normalized_coordinates;
    return axis < axes() && applies ? mode : AddressMode::kClamp;
  }

  [[nodiscard]] uint32_t convert(uint32_t stored) const {
    const int bits = static_cast<int>(texture_.channel_bits);
    if (texture_.channel == Texture::Channel::kFloat) {
      return bits == 16 ? std::bit_cast<uint32_t>(half_to_float(static_cast<uint16_t>(stored)))
                        : stored;
    }
    const bool with_sign = texture_.channel == Texture::Channel::kSigned;
    const auto value = static_cast<int64_t>(extend(stored, bits, with_sign));
    if (!texture_.normalized_float) return static_cast<uint32_t>(value);
    const auto largest = static_cast<double>(low_bits(with_sign ? bits - 1 : bits));
    return bits_of_float(std::max(static_cast<double>(value) / largest, -1.0));
  }

  [[nodiscard]] Texel texel(const Index& index) const {
    const uint32_t channel_bytes = texture_.channel_bits / 8;
    const uint32_t texel_bytes = channel_bytes * texture_.channels;
    const uint64_t pitches[] = {texel_bytes, texture_.row_pitch,
                                texture_.row_pitch * texture_.extent[1]};
    uint64_t address = texture_.address;
    for (int axis = 0; axis < 3; ++axis) {
      const auto inside =
          resolve(index[axis], static_cast<int64_t>(texture_.extent[axis]), address_mode(axis));
      if (!inside) return border();
      address += *inside * pitches[axis];
    }
    std::array<std::byte, sizeof(Texel)> bytes{};
    read_(address, texel_bytes, bytes.data());
    Texel result{};
    for (size_t channel = 0; channel < texture_.channels; ++channel) {
      std::memcpy(&result[channel], &bytes[channel * channel_bytes], channel_bytes);
      result[channel] = convert(result[channel]);
    }
    return result;
  }

  [[nodiscard]] Texel border() const {
    Texel result{};
    if (!texture_.linear_memory)
      std::memcpy(result.data(), texture_.border.data(), texture_.channels * sizeof(float));
    return result;
  }

  [[nodiscard]] Texel gather(const Index& corner, int channel) const {
    const auto at = [&](int dx, int dy) {
      return texel({corner[0] + dx, corner[1] + dy, corner[2]})[channel];
    };
    return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
  }

  // Integers are blended at 16 bits.
  [[nodiscard]] double full_scale() const {
    return texture_.channel == Texture::Channel::kSigned ? INT16_MAX : UINT16_MAX;
  }

  [[nodiscard]] double widened(uint32_t bits) const {
    const double x = decode(Type::kF32, bits);
    return texture_.channel == Texture::Channel::kFloat ? x : std::round(x * full_scale());
  }

  [[nodiscard]] uint32_t rounded(double blend) const {
    if (texture_.channel == Texture::Channel::kFloat)
      return encode(Type::kF32, blend, Rounding::kNearestAway);
    return bits_of_float(std::floor(blend + 0.5) / full_scale());
  }

  [[nodiscard]] Texel filter(const Index& corner, const std::array<int, 3>& fractions) const {
    const std::array<int, 8> weights = corner_weights(fractions);
    std::array<Texel, 8> texels{};
    for (int i = 0; i < 8; ++i) {
      if (weights[i] != 0)
        texels[i] = texel({corner[0] + (i & 1), corner[1] + (i >> 1 & 1), corner[2] + (i >> 2)});
    }
    Texel result{};
    for (size_t channel = 0; channel < texture_.channels; ++channel) {
      std::array<double, 8> values{};
      for (int i = 0; i < 8; ++i) values[i] = widened(texels[i][channel]);
      result[channel] =
          rounded(blend_slice(&values[0], &weights[0]) + blend_slice(&values[4], &weights[4]));
    }
    return result;
  }

  const Texture& texture_;
  const TextureFetch& fetch_;
  const ReadTexel& read_;
};

}  // namespace

std::optional<TextureFetch> texture_fetch_of(const ptx::Instruction& instruction) {
  Form form(instruction);
  if (!form.is(Opcode::kTex) && !form.is(Opcode::kTld4)) return std::nullopt;
  const auto geometry = form.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
  if (!geometry || !form.take("v4") || bits_of(form.type()) != 32) return std::nullopt;
  TextureFetch fetch{.dimensions = static_cast<int>(*geometry % 3 + 1),
                     .layered = *geometry >= 3,
                     .integer_coordinates = form.type(1) == Type::kS32};
  if (form.is(Opcode::kTld4))
    fetch.gathered_channel = form.take_one_of({"r", "g", "b", "a"}).value_or(0);
  // Any further operand is an offset or a depth to compare with.
  const size_t operands = 2 + form.take_one_of({"base", "level", "grad"}).value_or(0);
  const bool well_formed = instruction.operands.size() == operands && form.values_in(0) == 4 &&
                           instruction.operands[1].parts.size() == 2;
  if (!well_formed || !form.all_taken()) return std::nullopt;
  return fetch;
}

std::array<uint32_t, 4> sample(const Texture& texture, const TextureFetch& fetch,
                               const std::array<uint32_t, 4>& coordinates, const ReadTexel& read) {
  return Sampler(texture, fetch, read).sample(coordinates);
}

}  // namespace grader::isa
