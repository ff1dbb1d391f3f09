// debugPrintfEXT. Its format is checked against the arguments, and rewritten with one conversion for each
// scalar, as the host wants it.
#include <llvm/ADT/StringExtras.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>

#include "frontend/spirv/instructions.h"
#include "ir/host_calls.h"
#include "ir/print_buffer.h"
#include "ir/print_format.h"

namespace rl::spirv {
namespace {

constexpr unsigned kFormatWord = 5;
constexpr llvm::StringRef kIntegerLetters = "diouxX";

class Printer {
 public:
  explicit Printer(Translator& t)
      : t_(t), original_(lookUp(t.binary.strings, t.word(kFormatWord), "a string")) {}

  void run() {
    for (rest_ = original_; !rest_.empty();) {
      const bool isPercent = rest_.starts_with("%%");
      if (!isPercent && rest_.consume_front("%")) {
        convert();
        continue;
      }
      format_ += rest_.take_front(isPercent ? 2 : 1);
      rest_ = rest_.drop_front(isPercent ? 2 : 1);
    }
    check(values_.size() <= ir::kMaxPrintValues, "it has more than ", ir::kMaxPrintValues, " values");
    ir::createHostCall(t_.b, abi::Event::Print, t_.interface.stage, values_, format_);
  }

 private:
  void check(bool condition, const auto&... complaint) const {
    require(condition, "debugPrintfEXT(\"", original_, "\"): ", complaint...);
  }

  void convert() {
    const llvm::StringRef start = rest_;
    std::optional<ir::Conversion> conversion = ir::consumeConversion(rest_);
    const std::string text =
        "%" + (conversion ? start.drop_back(rest_.size()) : start.split(' ').first).str();
    check(conversion && conversion->letter != 's' && conversion->letter != 'c', text, " is not a conversion");
    check(word_ < t_.size(), text, " has no argument");
    const Leaves leaves = argumentFor(*conversion, text);
    // The extension's own spelling for 64 bits in hexadecimal.
    if (conversion->letter == 'u' && leaves[0]->getType()->isIntegerTy(64) && rest_.consume_front("l"))
      conversion->letter = 'x';
    llvm::ListSeparator separator;
    for (Scalar leaf : leaves) {
      format_ += separator;
      add(*conversion, leaf);
    }
  }

  Leaves argumentFor(const ir::Conversion& conversion, const std::string& text) {
    const Value value = t_.value(word_++);
    const Type& scalar = value.type->kind == Kind::Vector ? *value.type->element : *value.type;
    const bool isInteger = scalar.kind == Kind::Int || scalar.kind == Kind::Bool ||
                           (scalar.kind == Kind::Pointer && value.leaves.size() == 1);
    if (conversion.letter == 'p' || kIntegerLetters.contains(conversion.letter))
      check(isInteger, text, " needs an integer");
    else
      check(scalar.kind == Kind::Float, text, " needs a float");
    check(value.leaves.size() == conversion.lanes, text, " takes ", conversion.lanes,
          conversion.lanes == 1 ? " number" : " numbers", ", and its argument has ", value.leaves.size());
    return value.leaves;
  }

  // The argument's type gives the length, whatever the format says.
  void add(const ir::Conversion& conversion, Scalar leaf) {
    const unsigned bits = leaf->getType()->getScalarSizeInBits();
    const bool isFloat = leaf->getType()->isFloatingPointTy();
    const char* length = isFloat ? "" : bits == 64 ? "l" : bits == 16 ? "h" : bits == 8 ? "hh" : "";
    format_ += conversion.style + length + conversion.letter;
    values_.push_back(isFloat
                          ? t_.b.CreateBitCast(t_.b.CreateFPExt(leaf, t_.b.getDoubleTy()), t_.b.getInt64Ty())
                          : t_.b.CreateZExt(leaf, t_.b.getInt64Ty()));
  }

  Translator& t_;
  const std::string& original_;
  llvm::StringRef rest_;
  unsigned word_ = kFormatWord + 1;
  std::string format_;
  Leaves values_;
};

}  // namespace

bool translatePrinting(Translator& t) {
  if (t.opcode() != Op::OpExtInst || t.binary.instructionSets.at(t.word(3)) != InstructionSet::DebugPrintf)
    return false;
  if (t.word(4) == NonSemanticDebugPrintfDebugPrintf) Printer(t).run();
  return true;
}

}  // namespace rl::spirv
