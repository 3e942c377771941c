// grader-variables PROGRAM: lists a program's variables, one HostVariable a line. It is a program
// of its own so that it can be confined, as a student's compiler made the file that it reads.
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>

#include <cinttypes>
#include <cstdio>

namespace {

bool is_counted_from_top_of_frame(Dwarf_Die* function) {
  Dwarf_Attribute base;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  return dwarf_attr(function, DW_AT_frame_base, &base) != nullptr &&
         dwarf_getlocation(&base, &steps, &count) == 0 && count == 1 &&
         steps[0].atom == DW_OP_call_frame_cfa;
}

void print_variable(Dwarf_Die* variable, Dwarf_Die* scope, bool has_frame) {
  Dwarf_Attribute location, type_reference;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  Dwarf_Die type;
  Dwarf_Word bytes = 0;
  const char* const name = dwarf_diename(variable);
  if (name == nullptr || dwarf_attr(variable, DW_AT_location, &location) == nullptr ||
      dwarf_getlocation(&location, &steps, &count) != 0 || count != 1 ||
      dwarf_attr_integrate(variable, DW_AT_type, &type_reference) == nullptr ||
      dwarf_formref_die(&type_reference, &type) == nullptr ||
      dwarf_aggregate_size(&type, &bytes) != 0) {
    return;
  }
  const auto print = [&](Dwarf_Addr first, Dwarf_Addr end) {
    std::printf("%" PRIu64 " %" PRIu64 " %" PRId64 " %" PRIu64 " %s\n", first, end,
                static_cast<int64_t>(steps[0].number), bytes, name);
  };
  if (steps[0].atom == DW_OP_addr) print(0, 0);
  if (steps[0].atom != DW_OP_fbreg || !has_frame) return;
  Dwarf_Addr base = 0, first = 0, end = 0;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &first, &end)) > 0;)
    print(first, end);
}

void print_within(Dwarf_Die* scope, bool has_frame) {
  Dwarf_Die child;
  for (int status = dwarf_child(scope, &child); status == 0;
       status = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
      print_variable(&child, scope, has_frame);
    } else {
      print_within(&child,
                   tag == DW_TAG_subprogram ? is_counted_from_top_of_frame(&child) : has_frame);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  Dwarf* const program = dwarf_begin(open(argv[1], O_RDONLY), DWARF_C_READ);
  Dwarf_Die unit;
  for (Dwarf_CU* at = nullptr;
       dwarf_get_units(program, at, &at, nullptr, nullptr, &unit, nullptr) == 0;)
    print_within(&unit, false);
}
