// Evaluates many expressions in one kernel, since each compilation takes time.
#pragma once

#include "opencl/kernel_rig.h"

namespace rl::test {

template <class In>
struct Operands {
  In x, y, z;
};

struct Expressions {
  std::string in, out;  // the types of x, y and z, and of every result
  std::vector<std::string> texts;
  std::string declarations;  // in the kernel, after those of x, y and z
};

// A row for each set of operands, and a column for each expression.
template <class Out, class In>
std::span<Out> evaluate(KernelRig& rig, const Expressions& expressions,
                        const std::vector<Operands<In>>& operands) {
  std::ostringstream text;
  text << "typedef " << expressions.in << " In; typedef " << expressions.out << " Out;\n"
       << "kernel void evaluate(global Out* out, global const In* in) {\n"
       << "  size_t id = get_global_id(0);\n"
       << "  In x = in[3 * id], y = in[3 * id + 1], z = in[3 * id + 2];\n"
       << "  out += id * " << expressions.texts.size() << ";\n"
       << expressions.declarations;
  for (const std::string& expression : expressions.texts) text << "  *out++ = (" << expression << ");\n";
  text << "}";
  std::span out = rig.allocate<Out>(operands.size() * expressions.texts.size());
  rig.run(programOf(text.str()), "evaluate", items(operands.size()), out, rig.upload(operands));
  return out;
}

}  // namespace rl::test
