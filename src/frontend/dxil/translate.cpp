#include "frontend/dxil/translate.h"

#include <llvm/IR/Verifier.h>

#include "frontend/dxil/functions.h"
#include "frontend/dxil/operations.h"
#include "frontend/dxil/payload_fields.h"
#include "frontend/dxil/pointers.h"
#include "ir/checks.h"
#include "ir/lint.h"
#include "ir/shader.h"
#include "support/align.h"

namespace rl::dxil {
namespace {

// From this shader model on, a compute shader's quads may be squares of its workgroup.
constexpr uint32_t kSquareQuadModel = 6;

const EntryPoint& entryPointNamed(const Metadata& metadata, std::string_view symbol) {
  auto entry = std::ranges::find(metadata.entryPoints, symbol, &EntryPoint::name);
  require(entry != metadata.entryPoints.end(), "the module has no shader named ", plainName(symbol));
  require(std::ranges::count(metadata.entryPoints, symbol, &EntryPoint::name) == 1,
          "the module has several shaders named ", plainName(symbol));
  if (!entry->stage) refuse("a DXIL ", entry->kind, " shader");
  return *entry;
}

std::vector<Meaning> argumentsOf(Translator& t) {
  const EntryPoint& entry = t.entry;
  bool isHit = t.stage == Stage::ClosestHit || t.stage == Stage::AnyHit;
  std::vector<Meaning> arguments;
  if (t.stage == Stage::Callable)
    arguments.push_back(parameterVariable(t, Parameter::CallableData, entry.payloadSize));
  if (isHit || t.stage == Stage::Miss)
    arguments.push_back(parameterVariable(t, Parameter::Payload, entry.payloadSize));
  if (isHit) {
    requireHitAttributeSize(entry.attributeSize);
    arguments.push_back(parameterVariable(t, Parameter::HitAttributes, alignUp(entry.attributeSize, 4u)));
  }
  auto isPointer = [](const llvm::Argument& parameter) { return parameter.getType()->isPointerTy(); };
  require(entry.function->arg_size() == arguments.size() && llvm::all_of(entry.function->args(), isPointer),
          "a ", entry.kind, " shader must take ", arguments.size(), " pointers");
  return arguments;
}

bool uses(const Translator& t, Trait trait) {
  return llvm::any_of(t.code.opcodes, [&](uint64_t opcode) {
    const Operation* operation = findOperation(opcode);
    return operation && operation->traits & trait;
  });
}

void arrangeLanes(Translator& t) {
  auto [width, height, depth] = t.entry.workgroupSize;
  t.formsSquareQuads =
      t.metadata.minorModel >= kSquareQuadModel && width % 2 == 0 && height % 2 == 0 && uses(t, kUsesQuads);
  if (!t.entry.waveSizes) return;
  uint32_t least = t.entry.waveSizes->least;
  require(t.stage == Stage::Compute, "only a compute shader has a wave size");
  require(std::has_single_bit(least) && least >= 4 && least <= 128,
          "a wave size must be a power of two from 4 to 128");
  if (!uses(t, kUsesWave)) t.nominalWaveSize = least;
}

void translateCode(Translator& t) {
  std::vector<Meaning> arguments = argumentsOf(t);
  llvm::BasicBlock* start = t.newBlock("start");
  t.b.SetInsertPoint(start);
  translateEntryPoint(t, arguments);
  t.b.CreateRetVoid();
  skipUndefinedStores(t.undefinedInputs);
  t.inPrologue([&] { t.b.CreateBr(start); });
}

void describeForChecks(Translator& t, llvm::Function& shader) {
  shader.addFnAttr(ir::kQueryRules, "dxr");
  if (t.entry.function->arg_empty()) return;
  const std::string type =
      describeIncomingPayload(t.layout, *t.entry.function->getArg(0), t.entry.payloadSize);
  if (!type.empty()) shader.addFnAttr(ir::kPayloadType, type);
}

ShaderInterface translateShader(const Metadata& metadata, const EntryPoint& entry, Binder& binder,
                                llvm::Module& into) {
  ShaderInterface interface{.stage = *entry.stage};
  if (interface.stage == Stage::Compute) interface.workgroupSize = entry.workgroupSize;
  requireWorkgroupSize(interface.workgroupSize);
  llvm::StringRef denormals = entry.function->getFnAttribute("fp32-denorm-mode").getValueAsString();

  Translator t(metadata, entry, loadCode(*entry.function), binder,
               createDraft(into, interface.stage, plainName(entry.name)));
  t.flushesDenormals = denormals == "ftz";
  arrangeLanes(t);
  translateCode(t);

  llvm::Function& shader = finishDraft(t.function, interface);
  if (t.workgroupMemory) ir::setNumber(shader, ir::kWorkgroupMemorySize, t.workgroupMemory);
  if (ir::wantsChecks(into)) describeForChecks(t, shader);
  if (denormals == "preserve") shader.addFnAttr(ir::kKeepsDenormals);
  if (entry.waveSizes && !t.nominalWaveSize) ir::setSubgroupSizes(shader, *entry.waveSizes);
  return interface;
}

}  // namespace

Result<ShaderInterface> translate(std::span<const uint8_t> bitcode, std::string_view symbol, Binder& binder,
                                  llvm::Module& into) {
  std::unique_ptr<llvm::Module> module = RL_TRY(loadBitcode(bitcode, into.getContext()));
  Metadata metadata = RL_TRY(readMetadata(*module));
  ShaderInterface interface = RL_TRY(
      attempt([&] { return translateShader(metadata, entryPointNamed(metadata, symbol), binder, into); }));
  if (llvm::verifyModule(into))
    return makeError(ErrorKind::Internal, "the translation of DXIL is not valid LLVM IR");
  RL_TRY(ir::lint(into));
  return interface;
}

}  // namespace rl::dxil
