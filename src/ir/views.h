// Typed views of the operations whose operands need names, and the enumerations that those operands hold.
#pragma once

#include "abi/invocation.h"
#include "ir/ops.h"
#include "ir/ray_value.h"

namespace rl::ir {

enum class Builtin : uint32_t {
  GlobalId,    // also a ray launch's ID
  LaunchSize,  // workgroups of a dispatch, or invocations of a ray launch
  WorkgroupId,
  LocalId,
  LocalIndex,
  SubgroupSize,
  SubgroupLane,
  SubgroupId,
  SubgroupCount,
};

enum class DescriptorPart : uint32_t { Main, Sampler };

// Add and Multiply take integers and floats. Booleans use And, Or and Xor on i1.
enum class ScanOperator : uint32_t { Add, Multiply, SMin, SMax, UMin, UMax, FMin, FMax, And, Or, Xor };
enum class ScanKind : uint32_t { Reduce, Inclusive, Exclusive };

struct BuiltinOp : OpCall<Op::Builtin> {
  Builtin builtin() const { return constant<Builtin>(0); }
  unsigned component() const { return constant(1); }
};

struct DescriptorOp : OpCall<Op::Descriptor> {
  uint32_t set() const { return constant(0); }
  uint32_t binding() const { return constant(1); }
  llvm::Value* index() const { return getArgOperand(2); }
  DescriptorPart part() const { return constant<DescriptorPart>(3); }
};

struct BufferAddressOp : OpCall<Op::BufferAddress> {
  llvm::Value* descriptor() const { return getArgOperand(0); }
  llvm::Value* offset() const { return getArgOperand(1); }
  uint32_t size() const { return constant(2); }
  bool isForWriting() const { return constant<bool>(3); }
};

struct SubgroupScanOp : OpCall<Op::SubgroupScan> {
  llvm::Value* value() const { return getArgOperand(0); }
  ScanOperator scanOperator() const { return constant<ScanOperator>(1); }
  ScanKind kind() const { return constant<ScanKind>(2); }
  unsigned clusterSize() const { return constant(3); }
};

struct QueryInitializeOp : OpCall<Op::QueryInitialize> {
  llvm::Value* structure() const { return getArgOperand(1); }
  llvm::Value* flags() const { return getArgOperand(2); }
  llvm::Value* mask() const { return getArgOperand(3); }
  llvm::SmallVector<llvm::Value*, 8> ray() const { return {arg_begin() + 4, arg_begin() + 12}; }
};

struct QueryValueOp : OpCall<Op::QueryValue> {
  RayValue value() const { return constant<RayValue>(1); }
  unsigned component() const { return constant(2); }
  bool isCommitted() const { return constant<bool>(3); }
};

struct QueryInstanceOp : OpCall<Op::QueryInstance> {
  bool isCommitted() const { return constant<bool>(1); }
};

struct TraceOp : OpCall<Op::Trace> {
  llvm::Value* structure() const { return getArgOperand(0); }
  llvm::Value* flags() const { return getArgOperand(1); }
  llvm::Value* mask() const { return getArgOperand(2); }
  llvm::Value* tableOffset() const { return getArgOperand(3); }
  llvm::Value* tableStride() const { return getArgOperand(4); }
  llvm::Value* missIndex() const { return getArgOperand(5); }
  llvm::SmallVector<llvm::Value*, 8> ray() const { return {arg_begin() + 6, arg_begin() + 14}; }
  llvm::Value* payload() const { return getArgOperand(14); }
};

struct CallOp : OpCall<Op::Call> {
  llvm::Value* index() const { return getArgOperand(0); }
  llvm::Value* data() const { return getArgOperand(1); }
};

struct ReportHitOp : OpCall<Op::ReportHit> {
  llvm::Value* t() const { return getArgOperand(0); }
  llvm::Value* hitKind() const { return getArgOperand(1); }
  llvm::Value* attributes() const { return getArgOperand(2); }
  uint32_t attributeSize() const { return constant(3); }
};

struct IncomingValueOp : OpCall<Op::IncomingValue> {
  RayValue value() const { return constant<RayValue>(0); }
  unsigned component() const { return constant(1); }
};

struct InlinedCalleeOp : OpCall<Op::InlinedCallee> {
  uint32_t numbers() const { return constant(0); }
};

struct SuspendOp : OpCall<Op::Suspend> {
  abi::Action action() const { return constant<abi::Action>(0); }
};

struct LeaveOp : OpCall<Op::Leave> {
  abi::Action action() const { return constant<abi::Action>(0); }
  uint32_t site() const { return constant(1); }
};

}  // namespace rl::ir
