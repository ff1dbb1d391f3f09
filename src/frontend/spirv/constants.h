#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

using Specialization = std::map<uint32_t, uint64_t>;

bool isConstant(const Value& value);
Value zeroOf(Translator& t, const Type& type);

// The address of a constant of `type`, in the natural layout. `contents` is all of its parts, or the whole as
// one value, or nothing for zeros.
Scalar tableOf(Translator& t, const Type& type, llvm::ArrayRef<Value> contents);

// These take a large constant, and give a constant.
Value extractFromTable(Translator& t, const Value& table, const Part& part);
Value insertInTable(Translator& t, const Value& table, const Part& part, const Value& object);

bool translateConstant(Translator& t, const Specialization& specialization);

}  // namespace rl::spirv
