"""Writes the driver's tables from Vulkan's registry.

Usage: generate.py VK_XML CAPABILITIES_TOML OUTPUT_FOLDER
"""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, parse

LEVELS = {
    "VkInstance": "Instance",
    "VkPhysicalDevice": "PhysicalDevice",
    "VkDevice": "Device",
    "VkQueue": "Device",
    "VkCommandBuffer": "Device",
}
CORE_FEATURES = re.compile(r"VkPhysicalDevice(Features2|Vulkan\d+Features)")


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext("name") or element.findtext("proto/name") or ""


def declaration(element: Element) -> str:
    """The C text of a parameter or a member."""
    parts = [element.text or ""]
    for child in element:
        parts += [" " if child.tag == "comment" else child.text or "", child.tail or ""]
    return " ".join("".join(parts).split())


def is_for_vulkan(element: Element) -> bool:
    """Later registries also describe Vulkan SC."""
    return "vulkan" in element.get("api", element.get("supported", "vulkan")).split(",")


def children(element: Element, path: str) -> list[Element]:
    return list(filter(is_for_vulkan, element.findall(path)))


def members(structure: Element) -> list[Element]:
    return [member for member in children(structure, "member") if name_of(member) not in ("sType", "pNext")]


def structure_type(structure: Element) -> str:
    return children(structure, "member")[0].attrib["values"]


class Registry:
    """The part of vk.xml that the driver offers."""

    def __init__(self, root: Element, capabilities: dict[str, Any]) -> None:
        self.version: str = capabilities["version"]
        on_cpu = capabilities["cpu_only"]
        self.features = set(capabilities["features"] + on_cpu["features"])
        self.cpu_only = set(on_cpu["extensions"] + on_cpu["features"])
        self.commands = {name_of(item): item for item in children(root, "commands/command")}
        self.types = {name_of(item): item for item in children(root, "types/type")}
        versions = children(root, "feature")
        extensions = {name_of(item): item for item in children(root, "extensions/extension")}
        names = sorted(capabilities["extensions"] + on_cpu["extensions"])
        self.extensions = [extensions[name] for name in names]
        self.offered = [item for item in versions if item.attrib["number"] <= self.version] + self.extensions
        self.portable = versions + [item for item in extensions.values() if "platform" not in item.attrib]

    def offered_commands(self) -> Iterator[tuple[str, Element, Element, str]]:
        """Each name, its definition, the version or extension that has it, and any other that it needs."""
        offered_names = set(map(name_of, self.offered))
        for owner in self.offered:
            for block in children(owner, "require"):
                needed = block.get("extension", block.get("depends", ""))
                if needed and needed not in offered_names:
                    continue
                for name in map(name_of, block.findall("command")):
                    yield name, self.commands[self.commands[name].get("alias", name)], owner, needed

    def structures(self, owners: list[Element], base: str) -> list[Element]:
        """The structures of `owners` that extend `base`."""
        names = {name_of(item) for owner in owners for item in owner.findall("require/type")}
        definitions = [self.types[name] for name in sorted({self.types[n].get("alias", n) for n in names})]
        return [item for item in definitions if base in item.get("structextends", "").split(",")]


def version_constant(number: str) -> str:
    return "VK_API_VERSION_" + number.replace(".", "_")


def prototypes(registry: Registry) -> Iterator[str]:
    commands = {name_of(command): command for _, command, _, _ in registry.offered_commands()}
    for name, command in commands.items():
        parameters = ", ".join(map(declaration, children(command, "param")))
        yield f"{command.findtext('proto/type')} {name}({parameters});"


def entry_points(registry: Registry) -> Iterator[str]:
    for name, command, owner, needed in registry.offered_commands():
        function = f"Guarded<{name_of(command)}>"
        level = LEVELS.get(command.findtext("param/type", ""), "Global")
        version = version_constant(owner.attrib["number"] if owner.tag == "feature" else "1.0")
        extension = name_of(owner) if owner.tag == "extension" else ""
        yield (
            f'{{"{name}", erased({function}::call), Level::{level}, {version}, '
            f'{{"{extension}", "{needed}"}}}},'
        )


def extension_list(registry: Registry, kind: str, on_gpu: bool = False) -> Iterator[str]:
    yield f"inline constexpr VkExtensionProperties k{'Gpu' if on_gpu else kind.title()}Extensions[] = {{"
    for extension in registry.extensions:
        if extension.get("type") == kind and not (on_gpu and name_of(extension) in registry.cpu_only):
            revision = next(e for e in map(name_of, extension.iter("enum")) if e.endswith("_SPEC_VERSION"))
            yield f'  {{"{name_of(extension)}", {revision}}},'
    yield "};"


def feature_structures(registry: Registry, owners: list[Element]) -> list[Element]:
    base = "VkPhysicalDeviceFeatures2"
    return [registry.types[base]] + registry.structures(owners, base)


def feature_names(registry: Registry, structure: Element) -> list[str]:
    is_base = name_of(structure) == "VkPhysicalDeviceFeatures2"
    return list(map(name_of, members(registry.types["VkPhysicalDeviceFeatures"] if is_base else structure)))


def feature_cases(registry: Registry) -> Iterator[str]:
    offered = feature_structures(registry, registry.offered)
    unplaced = set(registry.features)
    for structure in feature_structures(registry, registry.portable):
        yield f"case {structure_type(structure)}: {{"
        yield "  static constexpr Feature kFeatures[] = {"
        for name in feature_names(registry, structure):
            when = "Never"
            if structure in offered and name in registry.features:
                when = "OnCpu" if name in registry.cpu_only else "Always"
                unplaced.discard(name)
            yield f'    {{"{name}", Feature::{when}}},'
        yield "  };\n  return kFeatures;\n}"
    if unplaced:
        sys.exit(f"no offered version or extension has the features {sorted(unplaced)}")


def feature_chain(registry: Registry) -> Iterator[str]:
    """For tests: the structures that name each feature of the offered versions and extensions once."""
    structures = feature_structures(registry, registry.offered)
    named: set[str] = set()
    for structure in sorted(structures, key=lambda item: not CORE_FEATURES.fullmatch(name_of(item))):
        names = feature_names(registry, structure)
        if not named.issuperset(names):
            named.update(names)
            quoted = ", ".join(f'"{name}"' for name in names)
            yield f'{{{structure_type(structure)}, "{name_of(structure)}", {{{quoted}}}}},'


def property_structures(registry: Registry) -> list[Element]:
    return registry.structures(registry.offered, "VkPhysicalDeviceProperties2")


def property_fields(registry: Registry) -> Iterator[str]:
    fields = {name_of(member): member for item in property_structures(registry) for member in members(item)}
    yield "// Each property of every structure that extends VkPhysicalDeviceProperties2."
    yield "struct ExtendedProperties {"
    yield from (f"  {declaration(member)};" for member in fields.values())
    yield "};"


def property_cases(registry: Registry) -> Iterator[str]:
    for structure in property_structures(registry):
        yield f"case {structure_type(structure)}: {{"
        yield f"  auto& to = reinterpret_cast<{name_of(structure)}&>(structure);"
        for name in map(name_of, members(structure)):
            yield f"  std::memcpy(&to.{name}, &from.{name}, sizeof to.{name});"
        yield "  break;\n}"


def header(registry: Registry) -> Iterator[str]:
    yield '#pragma once\n#include "vulkan/x11_declarations.h"\nnamespace rl::vulkan {'
    yield f"constexpr uint32_t kApiVersion = {version_constant(registry.version)} | VK_HEADER_VERSION;"
    yield from extension_list(registry, "instance")
    yield from extension_list(registry, "device")
    yield from extension_list(registry, "device", on_gpu=True)
    yield from property_fields(registry)
    yield from prototypes(registry)
    yield "}"


def manifest(registry: Registry) -> Iterator[str]:
    yield '{\n  "file_format_version": "1.0.0",\n  "ICD": {'
    yield '    "library_path": "../../../lib/libvulkan_raylathe.so",'
    yield f'    "api_version": "{registry.version}.0"\n  }}\n}}'


def main() -> None:
    xml, capabilities, folder = map(Path, sys.argv[1:])
    registry = Registry(parse(xml).getroot(), tomllib.loads(capabilities.read_text()))
    folder.mkdir(parents=True, exist_ok=True)
    outputs = {
        "api.h": header,
        "entry_points.inc": entry_points,
        "feature_chain.inc": feature_chain,
        "features.inc": feature_cases,
        "properties.inc": property_cases,
        "raylathe_icd.json": manifest,
    }
    for name, write in outputs.items():
        path, text = folder / name, "\n".join(write(registry)) + "\n"
        if not path.exists() or path.read_text() != text:
            path.write_text(text)


if __name__ == "__main__":
    main()
