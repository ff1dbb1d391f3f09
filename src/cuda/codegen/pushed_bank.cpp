#include "cuda/codegen/pushed_bank.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <map>

#include "ir/pushed.h"
#include "passes/rewrite.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace rl::cuda {
namespace {

// A quarter of a module's constant memory. More words stay in global memory.
constexpr uint32_t kMostConstantBytes = 16 << 10;

Constant* wordsNamed(Module& module, StringRef name, size_t count, unsigned space) {
  return module.getOrInsertGlobal(name, nullptr, [&] {
    Type* type = ArrayType::get(Type::getInt32Ty(module.getContext()), count);
    return new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, Constant::getNullValue(type),
                              name, nullptr, GlobalValue::NotThreadLocal, space,
                              /*isExternallyInitialized=*/true);
  });
}

Constant* bankOf(Module& module, size_t count) {
  return wordsNamed(
      module, kBankName, count,
      count * sizeof(uint32_t) <= kMostConstantBytes ? ADDRESS_SPACE_CONST : ADDRESS_SPACE_GLOBAL);
}

}  // namespace

PushedBank::PushedBank(const Program& program) {
  std::map<std::pair<abi::PushedWord, uint32_t>, uint32_t> placeOf;
  for (const auto& [code, sites] : program.members()) {
    std::vector<uint32_t>& places = places_.emplace_back();
    for (const abi::PushedWord& word : code->pushed) {
      uint32_t entry = word.buffer.isStateless() && code->stage == Stage::RayGeneration ? sites.front() : 0;
      auto [place, isNew] = placeOf.try_emplace({word, entry}, wanted_.size());
      if (isNew) wanted_.push_back({word, entry});
      places.push_back(place->second);
    }
  }
}

void PushedBank::lowerReads(Function& continuation, size_t member) const {
  passes::lowerEach<ir::PushedOp>(continuation, [&](IRBuilderBase& builder, ir::PushedOp& read) {
    Value* bank = bankOf(*continuation.getParent(), wanted_.size());
    return ir::createInvariantLoad(
        builder, read.getType(),
        ir::createOffset(builder, bank, places_[member][read.index()] * sizeof(uint32_t)));
  });
}

void PushedBank::defineGather(Function& kernel) const {
  Module& module = *kernel.getParent();
  bankOf(module, wanted_.size());  // the launch fills it, even if no read is left
  Constant* content = ConstantDataArray::get(
      module.getContext(), ArrayRef(reinterpret_cast<const uint32_t*>(wanted_.data()),
                                    wanted_.size() * sizeof(WantedWord) / sizeof(uint32_t)));
  auto* wanted = new GlobalVariable(module, content->getType(), true, GlobalValue::InternalLinkage, content,
                                    "rl_wanted", nullptr, GlobalValue::NotThreadLocal, ADDRESS_SPACE_GLOBAL);
  Constant* gathered = wordsNamed(module, kGatheredName, wanted_.size(), ADDRESS_SPACE_GLOBAL);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &kernel));
  builder.CreateCall(
      module.getFunction("rl_gather"),
      {kernel.getArg(0), builder.CreateAddrSpaceCast(wanted, builder.getPtrTy()),
       builder.getInt32(wanted_.size()), builder.CreateAddrSpaceCast(gathered, builder.getPtrTy())});
  builder.CreateRetVoid();
}

}  // namespace rl::cuda
