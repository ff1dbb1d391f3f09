#include "fuzz/mutate_assembly.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include <random>

using namespace llvm;

namespace rl::fuzz {
namespace {

constexpr int kAttempts = 20;
constexpr StringRef kNumbers[] = {"0",    "1",     "-1",      "64",         "undef",      "poison",
                                  "1025", "65536", "1048576", "2147483647", "4294967296", "-2147483648"};
constexpr StringRef kTypes[] = {"i1",  "i8",        "i16",       "i32",         "i64",       "half",
                                "ptr", "float",     "double",    "{}",          "[0 x i32]", "{i32, float}",
                                "i24", "<4 x i32>", "[3 x i16]", "<2 x float>", "{ptr}",     "void"};
constexpr StringRef kOperands[] = {"null", "!{}", "!\"\"", "i32 0", "ptr undef", "float 1.0"};

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  std::string mutate(StringRef text) {
    SmallVector<StringRef> lines;
    SplitString(text, lines, "\n");
    if (lines.empty()) return {};
    StringRef line = pick(lines);
    const size_t start = line.data() - text.data();
    return text.str().replace(start, line.size(), changed(line, pick(lines)));
  }

 private:
  StringRef pick(ArrayRef<StringRef> choices) {
    return choices.empty() ? "" : choices[random_() % choices.size()];
  }

  StringRef pickPiece(StringRef line, StringRef separators, auto fits) {
    SmallVector<StringRef> pieces;
    SplitString(line, pieces, separators);
    erase_if(pieces, [&](StringRef piece) { return !fits(piece); });
    return pick(pieces);
  }
  StringRef pickWord(StringRef line, auto fits) { return pickPiece(line, " ,()[]{}<>", fits); }
  StringRef pickOperand(StringRef line) {
    return pickPiece(line, ",(){}", [](StringRef piece) { return !piece.contains('='); });
  }

  static std::string with(StringRef line, StringRef piece, const Twine& replacement) {
    if (piece.empty()) return {};
    return line.str().replace(piece.data() - line.data(), piece.size(), replacement.str());
  }

  std::string changed(StringRef line, StringRef other) {
    int64_t value = 0;
    StringRef number = pickWord(line, [&](StringRef word) { return !word.getAsInteger(10, value); });
    number.getAsInteger(10, value);
    auto isName = [](StringRef word) { return word.find_first_of("%@!") == 0; };
    auto isType = [](StringRef word) { return is_contained(kTypes, word) || word.starts_with("%R."); };
    switch (random_() % 10) {
        // clang-format off
      case 0: return with(line, number, pick(kNumbers));
      case 1: return with(line, number, Twine(int32_t(value) + int64_t(random_() % 9) - 4));
      case 2: return with(line, number, Twine(random_() % 260));
      case 3: return with(line, pickWord(line, isName), pickWord(other, isName));
      case 4: return with(line, pickWord(line, isType), pick(kTypes));
      case 5: return with(line, pickOperand(line), pickOperand(other));
      case 6: return with(line, pickOperand(line), pick(kTypes) + " undef");
      case 7: return with(line, pickOperand(line), pick(kOperands));
      default: return line.str() + "\n" + changed(renamed(line), other);
        // clang-format on
    }
  }

  // Nothing uses the result of such a copy, so its type may change.
  std::string renamed(StringRef line) {
    auto [name, definition] = line.split(" = ");
    return definition.empty() ? line.str() : ("%copy" + Twine(random_()) + " = " + definition).str();
  }

  std::minstd_rand random_;
};

// LLVM's usual function ends the process on an invalid module that has debug information.
std::unique_ptr<Module> parse(const std::string& text, LLVMContext& context) {
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), {});
  SMDiagnostic error;
  auto module = std::make_unique<Module>("", context);
  if (LLParser(text, sources, error, module.get(), nullptr, context).Run(/*UpgradeDebugInfo=*/false))
    return nullptr;
  return module;
}

// Otherwise a changed call would be refused before any operation looked at it.
void declareAsCalled(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      auto* callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
      if (callee && callee->isDeclaration() && !call->getCalledFunction())
        call->setCalledFunction(
            Function::Create(call->getFunctionType(), Function::ExternalLinkage, callee->getName(), module));
    }
}

// The container's header repeats it.
bool hasShaderModel(const Module& module) {
  const NamedMDNode* named = module.getNamedMetadata("dx.shaderModel");
  const MDNode* model = named && named->getNumOperands() ? named->getOperand(0) : nullptr;
  auto isNumber = [](const MDOperand& operand) { return mdconst::dyn_extract_or_null<ConstantInt>(operand); };
  return model && model->getNumOperands() == 3 && isa_and_nonnull<MDString>(model->getOperand(0)) &&
         all_of(model->operands().drop_front(), isNumber);
}

}  // namespace

std::string mutateAssembly(std::string_view text, unsigned seed) {
  Mutator mutator(seed);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    LLVMContext context;
    std::unique_ptr<Module> module = parse(mutator.mutate(text), context);
    if (!module || !hasShaderModel(*module)) continue;
    declareAsCalled(*module);
    if (verifyModule(*module)) continue;
    std::string mutant;
    raw_string_ostream(mutant) << *module;
    return mutant;
  }
  return std::string(text);
}

}  // namespace rl::fuzz
