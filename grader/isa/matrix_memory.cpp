#include "isa/matrix_memory.h"

#include <algorithm>
#include <cstring>

#include "isa/form.h"
#include "isa/fragment.h"

namespace grader::isa {
namespace {

using Role = Fragment::Role;

constexpr int kTileLines = 8;
constexpr uint32_t kTileLineBytes = 16;

MatrixTransfer::Piece piece(size_t staged, int register_index, size_t register_offset) {
  return {static_cast<uint16_t>(staged), static_cast<uint16_t>(register_index),
          static_cast<uint16_t>(register_offset)};
}

// Lanes 8i to 8i + 7 give the addresses of the rows of matrix i.
std::optional<MatrixTransfer> plan_tiles(Form& form) {
  const std::optional<uint32_t> doublings = form.take_one_of({"x1", "x2", "x4"});
  if (!doublings || !form.take("m8n8") || form.type() != Type::kU16) return std::nullopt;
  const bool transposes = form.take("trans");
  const int tiles = 1 << *doublings;
  MatrixTransfer transfer{
      .stores = form.is(Opcode::kStmatrix),
      .registers = static_cast<size_t>(tiles),
      .access_bytes = kTileLineBytes,
      .accesses = {{.lanes = static_cast<LaneMask>(low_bits(tiles * kTileLines))}},
      .piece_bytes = transposes ? 2 : kTileLineBytes};
  for (int tile = 0; tile < tiles; ++tile) {
    for (size_t i = 0; i < 64; i += transfer.piece_bytes / 2) {
      const size_t source = transposes ? i % 8 * 8 + i / 8 : i;
      transfer.pieces.push_back(
          piece(transfer.staged_at(0, tile * kTileLines) + 2 * source, tile, 2 * i));
    }
  }
  return transfer;
}

// Plans wmma.load and wmma.store.
class FragmentPlanner {
 public:
  FragmentPlanner(const Fragment& fragment, bool row_major)
      : fragment_(fragment), row_major_(row_major), bits_(bits_of(fragment.type())) {}

  MatrixTransfer plan(bool as_tiles) {
    transfer_.default_stride = row_major_ ? fragment_.columns() : fragment_.rows();
    transfer_.registers = fragment_.registers();
    transfer_.width = width_of(fragment_.type());
    transfer_.element_bits = bits_;
    const bool contiguous = fragment_.runs_along_rows() == row_major_;
    if (bits_ == 16) {
      add_tiles(as_tiles ? kTileLineBytes : 4);
    } else {
      add_runs(contiguous ? fragment_.run_length() : 1);
    }
    add_pieces(contiguous ? fragment_.per_register() : 1);
    return transfer_;
  }

 private:
  // The line in memory, and the byte along it.
  [[nodiscard]] Cell place(int lane, int element) const {
    const Cell cell = fragment_.cell(lane, element);
    return row_major_ ? Cell{cell.row, cell.column * bits_ / 8}
                      : Cell{cell.column, cell.row * bits_ / 8};
  }
  [[nodiscard]] size_t packed_offset(Cell place) const {
    return place.row * transfer_.default_stride * bits_ / 8 + place.column;
  }

  void add_lane(Cell first) {
    const int lane = next_lane_++ % kLanes;
    if (lane == 0) transfer_.accesses.push_back({.lanes = 0});
    MatrixTransfer::Access& access = transfer_.accesses.back();
    access.lanes |= LaneMask{1} << lane;
    access.line[lane] = first.row;
    access.offset[lane] = first.column;
    for (uint32_t byte = 0; byte < transfer_.access_bytes; ++byte) {
      staged_.at(packed_offset(first) + byte) =
          transfer_.staged_at(transfer_.accesses.size() - 1, lane) + byte;
    }
  }

  // 16-bit tiles move along the lines of memory, and are transposed in registers where need be.
  void add_tiles(uint32_t bytes) {
    transfer_.access_bytes = bytes;
    for (int element = 0; element < fragment_.elements(); element += 2) {
      const Cell corner = place(0, element);
      for (int line = 0; line < kTileLines; ++line) {
        for (uint32_t along = 0; along < kTileLineBytes; along += bytes) {
          add_lane({corner.row + line, corner.column + static_cast<int>(along)});
        }
      }
    }
  }

  void add_runs(int length) {
    transfer_.access_bytes = length * bits_ / 8;
    for (int element = 0; element < fragment_.elements(); element += length) {
      for (int lane = 0; lane < kLanes; ++lane) add_lane(place(lane, element));
    }
  }

  void add_pieces(int length) {
    transfer_.piece_bytes = length * bits_ / 8;
    const int per_register = fragment_.per_register();
    for (int element = 0; element < fragment_.registers() * per_register; element += length) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const size_t staged =
            staged_.at(packed_offset(place(lane, element % fragment_.elements())));
        transfer_.pieces.push_back(
            piece(staged, element / per_register,
                  (lane * per_register + element % per_register) * bits_ / 8));
      }
    }
  }

  const Fragment& fragment_;
  bool row_major_;
  int bits_;
  int next_lane_ = 0;
  std::array<uint16_t, MatrixTransfer::kMostStagedBytes> staged_{};  // By packed offset.
  MatrixTransfer transfer_;
};

std::optional<MatrixShape> take_fragment_shape(Form& form, Role role) {
  if (role != Role::kAccumulator) return take_shape(form, form.type());
  if (form.type() == Type::kF64) return take_shape(form, Type::kF64);
  if (bits_of(form.type()) < 16) return std::nullopt;
  for (const Type input : {Type::kF16, Type::kTf32, Type::kS4, Type::kB1}) {
    if (const auto shape = take_shape(form, input)) return shape;
  }
  return std::nullopt;
}

std::optional<MatrixTransfer> plan_fragment(Form& form, bool in_shared) {
  const auto direction = form.take_one_of({"load", "store"});
  const auto matrix = form.take_one_of({"a", "b", "c", "d"});
  const auto layout = form.take_one_of({"row", "col"});
  if (!direction || !matrix || !layout) return std::nullopt;
  const auto role = static_cast<Role>(std::min(*matrix, 2U));
  const std::optional<MatrixShape> shape = take_fragment_shape(form, role);
  if (!shape) return std::nullopt;
  const Fragment fragment(*shape, role, form.type());
  const bool row_major = *layout == 0;
  if (bits_of(form.type()) < 8 && fragment.runs_along_rows() != row_major) return std::nullopt;

  MatrixTransfer transfer =
      FragmentPlanner(fragment, row_major).plan(in_shared && role != Role::kAccumulator);
  transfer.stores = *direction == 1;
  if (form.instruction().operands.size() > 2) transfer.stride_operand = 2;
  return transfer;
}

}  // namespace

void MatrixTransfer::to_registers(const std::byte* staged, std::byte* const* lanes_of) const {
  for (const Piece& part : pieces) {
    std::memcpy(lanes_of[part.register_index] + part.register_offset, staged + part.staged,
                piece_bytes);
  }
}

void MatrixTransfer::from_registers(const std::byte* const* lanes_of, std::byte* staged) const {
  for (const Piece& part : pieces) {
    std::memcpy(staged + part.staged, lanes_of[part.register_index] + part.register_offset,
                piece_bytes);
  }
}

std::optional<MatrixTransfer> matrix_transfer_of(const ptx::Instruction& instruction) {
  Form form(instruction);
  if (!form.is(Opcode::kLdmatrix) && !form.is(Opcode::kStmatrix) && !form.is(Opcode::kWmma))
    return std::nullopt;
  for (const std::string_view modifier : {"sync", "aligned", "global"}) form.take(modifier);
  const bool in_shared = form.take_one_of({"shared", "shared::cta"}).has_value();
  std::optional<MatrixTransfer> transfer =
      form.is(Opcode::kWmma) ? plan_fragment(form, in_shared) : plan_tiles(form);
  if (!transfer || !form.all_taken()) return std::nullopt;
  if (transfer->stores) std::swap(transfer->registers_operand, transfer->address_operand);
  const bool well_formed =
      instruction.operands.size() >= 2 &&
      form.values_in(transfer->registers_operand) == transfer->registers &&
      instruction.operands[transfer->address_operand].kind == ptx::Operand::Kind::kAddress;
  return well_formed ? transfer : std::nullopt;
}

}  // namespace grader::isa
