// debugPrintfEXT. Its format is rewritten with one conversion for each scalar, as the host wants it. Other
// drivers ignore these calls, so a mistake in one fails nothing: its line ends with a warning.
#include <llvm/ADT/StringExtras.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>

#include "frontend/spirv/instructions.h"
#include "ir/host_calls.h"
#include "ir/print_buffer.h"
#include "ir/print_format.h"

namespace rl::spirv {
namespace {

constexpr unsigned kFormatWord = 5;
constexpr llvm::StringRef kIntegerLetters = "diouxXcp";

const Type& scalarOf(const Value& value) {
  return value.type->kind == Kind::Vector ? *value.type->element : *value.type;
}

// A pointer with one leaf is a device address.
bool isPrintable(const Value& value) {
  const Kind kind = scalarOf(value).kind;
  return kind == Kind::Float || kind == Kind::Int || kind == Kind::Bool ||
         (kind == Kind::Pointer && value.leaves.size() == 1);
}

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
    if (!warning_.empty()) {
      if (format_.ends_with('\n')) format_.pop_back();
      addText(" [raylathe: warning: in \"" + llvm::StringRef(original_).rtrim('\n').str() + "\", " +
              warning_ + "]");
    }
    ir::createHostCall(t_.b, abi::Event::Print, t_.interface.stage, values_, format_);
  }

 private:
  // Only the first warning is kept, since the others may follow from it.
  bool check(bool condition, const llvm::Twine& warning) {
    if (!condition && warning_.empty()) warning_ = warning.str();
    return condition;
  }

  bool isString(unsigned word) const { return t_.binary.strings.contains(t_.word(word)); }

  void addText(llvm::StringRef text) {
    for (char letter : text) format_.append(letter == '%' ? 2 : 1, letter);
  }

  void convert() {
    const llvm::StringRef start = rest_;
    std::optional<ir::Conversion> conversion = ir::consumeConversion(rest_);
    if (!conversion) {
      check(false, "%" + start.take_until(llvm::isSpace) + " is not a conversion");
      return addText("%");
    }
    const std::string text = "%" + start.drop_back(rest_.size()).str();
    if (conversion->letter == 's' && word_ < t_.size() && isString(word_))
      return addText(t_.binary.strings.at(t_.word(word_++)));
    const std::optional<Value> value = takeArgument(text);
    if (!value) return addText(text);

    const Type& scalar = scalarOf(*value);
    if (!fits(*conversion, scalar, text))
      conversion = {.style = "%", .letter = scalar.kind == Kind::Float ? 'f' : scalar.isSigned ? 'd' : 'u'};
    else if (conversion->letter == 'u' && value->leaves[0]->getType()->isIntegerTy(64) &&
             rest_.consume_front("l"))
      conversion->letter = 'x';  // the extension's own spelling for 64 bits in hexadecimal
    check(value->leaves.size() == conversion->lanes,
          text + " does not fit an argument of length " + llvm::Twine(value->leaves.size()));
    llvm::ListSeparator separator;
    for (Scalar leaf : value->leaves) {
      format_ += separator;
      add(*conversion, leaf);
    }
  }

  std::optional<Value> takeArgument(const std::string& text) {
    if (!check(word_ < t_.size(), text + " has no argument")) return std::nullopt;
    const unsigned word = word_++;
    if (!check(!isString(word) && isPrintable(t_.value(word)), text + " needs a number or a vector") ||
        !check(values_.size() + t_.value(word).leaves.size() <= ir::kMaxPrintValues,
               "there are more than " + llvm::Twine(ir::kMaxPrintValues) + " numbers"))
      return std::nullopt;
    return t_.value(word);
  }

  bool fits(const ir::Conversion& conversion, const Type& scalar, const std::string& text) {
    if (!check(conversion.letter != 's', text + " needs a string literal")) return false;
    const bool wantsFloat = !kIntegerLetters.contains(conversion.letter);
    return check(wantsFloat == (scalar.kind == Kind::Float),
                 text + (wantsFloat ? " needs a float" : " needs an integer"));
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
  std::string format_, warning_;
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
