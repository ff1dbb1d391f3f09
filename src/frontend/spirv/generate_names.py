"""Writes the definitions for names.h from SPIR-V's JSON grammars: generate_names.py GRAMMAR_FOLDER OUTPUT."""

import json
import sys
from pathlib import Path

KINDS = ["BuiltIn", "Capability", "Dim", "ExecutionMode", "ExecutionModel", "StorageClass"]

# Compilers already write these, but the oldest grammar that we build with lacks them.
NEWER_CAPABILITIES = {
    5087: "QuadControlKHR",
    5336: "RayTracingPositionFetchKHR",
    5391: "RayQueryPositionFetchKHR",
    6022: "CooperativeMatrixKHR",
    6029: "FloatControls2",
}


def definition(enumeration: str, names: dict[int, str]) -> str:
    cases = "".join(f'    case {value}: return "{name}";\n' for value, name in names.items())
    return (
        f"std::string nameOf({enumeration} value) {{\n  switch (unsigned(value)) {{\n{cases}"
        '    default: return "number " + std::to_string(unsigned(value));\n  }\n}\n'
    )


def preferred(aliases: list[tuple[int, str]]) -> dict[int, str]:
    """Keeps one name for each value: the first that is not NVIDIA's, if there is one."""
    names: dict[int, str] = {}
    for value, name in sorted(aliases, key=lambda alias: alias[1].endswith("NV")):
        names.setdefault(value, name)
    return names


def main(folder: Path, output: Path) -> None:
    core = json.loads((folder / "spirv.core.grammar.json").read_text())
    glsl = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_text())
    tables = {
        enumeration: [(entry["opcode"], entry["opname"]) for entry in grammar["instructions"]]
        for enumeration, grammar in [("spv::Op", core), ("GLSLstd450", glsl)]
    }
    for kind in core["operand_kinds"]:
        if kind["kind"] in KINDS:
            tables["spv::" + kind["kind"]] = [(entry["value"], entry["enumerant"]) for entry in kind["enumerants"]]
    tables["spv::Capability"] += NEWER_CAPABILITIES.items()
    body = "".join(definition(enumeration, preferred(aliases)) for enumeration, aliases in tables.items())
    output.write_text(f'#include "frontend/spirv/names.h"\nnamespace rl::spirv {{\n{body}}}\n')


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
