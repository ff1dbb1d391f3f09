"""Tests of single passes. To run one: build/test/lit-test test/lit/FILE.ll"""

import os
from typing import Any

import lit.formats  # type: ignore[import]

# lit runs this file with these two defined.
config: Any
lit_config: Any

config.name = "raylathe"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.substitutions += [(path, f'"{path}"') for path in ("%s", "%S", "%t")]  # they may hold spaces
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = lit_config.params["output"]
config.environment["PATH"] = os.pathsep.join([lit_config.params["path"], config.environment["PATH"]])
