#include "ptx/function_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <map>
#include <utility>

#include "ptx/constant.h"
#include "ptx/declaration.h"
#include "ptx/scopes.h"

namespace grader::ptx {
namespace {

constexpr size_t kDeepestBlock = 256;
constexpr size_t kDeepestInlining = 64;
constexpr uint64_t kLargestLaunchBound = 65536;

class FunctionParser {
 public:
  FunctionParser(Lexer& lexer, SymbolUses& symbols)
      : lexer_(lexer), scopes_(function_), instructions_(lexer, scopes_, symbols) {}

  Function parse(bool is_kernel) {
    function_.is_kernel = is_kernel;
    scopes_.open();
    if (lexer_.accept('(')) function_.results = parse_parameters();
    function_.name = lexer_.expect(Token::Kind::kName, "a function's name");
    if (lexer_.accept('(')) function_.parameters = parse_parameters();
    parse_tuning_directives();
    if (lexer_.accept('{')) {
      function_.defined = true;
      scopes_.open();
      while (scopes_.depth() > 1) parse_statement();
    } else {
      lexer_.expect(';');
    }
    scopes_.close();
    return std::move(function_);
  }

 private:
  void require_new(bool is_new, std::string_view name) const {
    if (!is_new) lexer_.fail(fmt::format("'{}' is declared twice", name));
  }

  uint32_t add_variable(Space space, const ElementType& type) {
    const std::string_view name = lexer_.peek().text;
    const auto index = static_cast<uint32_t>(function_.variables.size());
    function_.variables.push_back(parse_variable(lexer_, space, type));
    require_new(scopes_.declare_variable(name, index), name);
    return index;
  }

  std::vector<uint32_t> parse_parameters() {
    std::vector<uint32_t> indices;
    if (lexer_.accept(')')) return indices;
    do {
      if (!lexer_.accept_dotted("param")) lexer_.fail_expecting("'.param'");
      indices.push_back(add_variable(Space::kParam, parse_element_type(lexer_)));
    } while (lexer_.accept(','));
    lexer_.expect(')');
    return indices;
  }

  // The product of "x, y, z".
  uint32_t parse_volume() {
    uint64_t volume = 1;
    do {
      volume *= parse_count(lexer_, kLargestLaunchBound, "a launch bound");
      volume = std::min(volume, kLargestLaunchBound);
    } while (lexer_.accept(','));
    return volume;
  }

  void parse_tuning_directives() {
    while (lexer_.at(Token::Kind::kDotted)) {
      const std::string_view directive = lexer_.take().text;
      if (directive == "pragma") {
        lexer_.skip_past(';');
      } else if (directive == "maxntid" || directive == "reqntid") {
        function_.max_threads = parse_volume();
      } else if (directive == "reqnctapercluster") {
        function_.cluster_blocks = parse_volume();
      } else {
        while (lexer_.at(Token::Kind::kNumber) || lexer_.at(',')) lexer_.take();
      }
    }
  }

  void parse_statement() {
    if (lexer_.accept(';')) return;
    if (lexer_.accept('}')) return scopes_.close();
    if (lexer_.accept('{')) {
      if (scopes_.depth() > kDeepestBlock) lexer_.fail("blocks are nested too deeply");
      return scopes_.open();
    }
    if (lexer_.at(Token::Kind::kDotted)) return parse_directive();

    std::optional<Operand> guard;
    if (lexer_.accept('@')) guard = instructions_.parse_guard();
    const int line = lexer_.peek().line;
    const std::string_view word = lexer_.expect(Token::Kind::kName, "an instruction");
    if (!guard && lexer_.accept(':')) return parse_labelled(word);
    Instruction instruction = instructions_.parse(word);
    instruction.guard = std::move(guard);
    instruction.positions = positions_;
    instruction.line = line;
    function_.body.push_back(std::move(instruction));
  }

  void parse_labelled(std::string_view name) {
    if (lexer_.accept_dotted("callprototype") || lexer_.accept_dotted("calltargets")) {
      lexer_.skip_past(';');
    } else if (lexer_.accept_dotted("branchtargets")) {
      std::vector<std::string_view> labels;
      do labels.push_back(lexer_.expect(Token::Kind::kName, "a label"));
      while (lexer_.accept(','));
      lexer_.expect(';');
      require_new(scopes_.declare_branch_targets(name, std::move(labels)), name);
    } else {
      require_new(scopes_.declare_label(name), name);
    }
  }

  void parse_directive() {
    if (lexer_.accept_dotted("loc")) return parse_location();
    if (lexer_.accept_dotted("reg")) return parse_registers();
    if (lexer_.accept_dotted("pragma")) return lexer_.skip_past(';');
    const bool external = lexer_.accept_dotted("extern");
    const std::optional<Space> space = space_named(lexer_.peek().text);
    if (!space) lexer_.fail_expecting("a declaration");
    lexer_.take();
    const ElementType type = parse_element_type(lexer_);
    do {
      const uint32_t index = add_variable(*space, type);
      function_.variables[index].external = external;
    } while (lexer_.accept(','));
    lexer_.expect(';');
  }

  void parse_registers() {
    const ElementType element = parse_element_type(lexer_);
    const uint32_t halves = element.bits == 128 ? 2 : 1;
    const Scopes::RegisterType type{element.bits / halves, element.vector_length * halves};
    do {
      const std::string_view name = lexer_.expect(Token::Kind::kName, "a register's name");
      if (lexer_.accept('<')) {
        const uint64_t count = parse_count(lexer_, UINT32_MAX, "a number of registers");
        lexer_.expect('>');
        require_new(scopes_.declare_registers(name, count, type), name);
      } else {
        require_new(scopes_.declare_register(name, type), name);
      }
    } while (lexer_.accept(','));
    lexer_.expect(';');
  }

  Position parse_position() {
    const auto number = [&] {
      return static_cast<int>(parse_count(lexer_, INT_MAX, "a position"));
    };
    return {number(), number(), number()};
  }

  // "inlined_at" names only the call site. Where that was itself inlined is told by the latest
  // .loc of that position.
  void parse_location() {
    positions_.assign(1, parse_position());
    while (lexer_.accept(',')) {
      if (lexer_.expect(Token::Kind::kName, "an attribute of .loc") != "inlined_at") {
        lexer_.expect(Token::Kind::kName, "a label");
        parse_displacement(lexer_);
        continue;
      }
      const Position site = parse_position();
      const auto callers = chains_.try_emplace(site, 1, site).first;
      positions_.resize(1);
      positions_.insert(positions_.end(), callers->second.begin(), callers->second.end());
      if (positions_.size() > kDeepestInlining) positions_.erase(positions_.begin() + 1);
    }
    chains_[positions_.front()] = positions_;
  }

  Lexer& lexer_;
  Function function_;
  Scopes scopes_;
  InstructionParser instructions_;
  std::vector<Position> positions_;
  std::map<Position, std::vector<Position>> chains_;
};

}  // namespace

Function parse_function(Lexer& lexer, bool is_kernel, SymbolUses& symbols) {
  return FunctionParser(lexer, symbols).parse(is_kernel);
}

}  // namespace grader::ptx
