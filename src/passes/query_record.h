// Code that writes and reads an abi::QueryRecord, for ray queries and for pipelines.
#pragma once

#include "ir/views.h"

namespace rl::passes {

// Writes what a traversal needs, except the state word. `ray` holds the eight floats of an abi::Ray.
void storeRay(llvm::IRBuilderBase& builder, llvm::Value* record, llvm::Value* structure, llvm::Value* flags,
              llvm::Value* mask, llvm::ArrayRef<llvm::Value*> ray);

// The state word that starts the traversal of a ray with these flags.
llvm::Value* createInitialState(llvm::IRBuilderBase& builder, llvm::Value* flags);

struct HitSource {
  llvm::Value* record;
  llvm::Value* hit;  // address of an abi::Hit
  // An i1. Where it is false the hit may hold anything, and its instance reads as zeros.
  llvm::Value* exists;
  bool isCandidate;  // so the record's `objectRay` belongs to it
};

// The address of the hit's abi::InstanceInfo.
llvm::Value* loadInstance(llvm::IRBuilderBase& builder, const HitSource& source);

// RayValue::T is the hit's distance, and RayValue::HitKind that of a triangle.
llvm::Value* loadRayValue(llvm::IRBuilderBase& builder, const HitSource& source, ir::RayValue value,
                          unsigned component);

}  // namespace rl::passes
