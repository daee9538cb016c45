"""Write src/spirula/spirv/grammar.json, the tables that the SPIR-V reader decodes with.

Usage: python scripts/generate_grammar.py FOLDER

FOLDER is include/spirv/unified1 of spirv-headers. Each table maps a number to a name followed by
the kinds of its operands, where `?` marks an optional one and `*` any number.
"""

import json
import sys
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / "src/spirula/spirv/grammar.json"

INSTRUCTION_SETS = {
    "GLSL.std.450": "glsl.std.450",
    "NonSemantic.DebugPrintf": "nonsemantic.debugprintf",
    "NonSemantic.Shader.DebugInfo.100": "nonsemantic.shader.debuginfo.100",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
}


def row(name, operands):
    return " ".join([name, *(each["kind"] + each.get("quantifier", "") for each in operands)])


def instruction_rows(grammar):
    return {
        each["opcode"]: row(each["opname"], each.get("operands", ()))
        for each in grammar["instructions"]
    }


def enumeration_rows(kinds, category):
    return {
        kind["kind"]: {
            int(str(each["value"]), 0): row(each["enumerant"], each.get("parameters", ()))
            for each in kind["enumerants"]
        }
        for kind in kinds
        if kind["category"] == category
    }


def tables(folder):
    core = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    sets = {
        name: json.loads((folder / f"extinst.{file}.grammar.json").read_bytes())
        for name, file in INSTRUCTION_SETS.items()
    }
    kinds = core["operand_kinds"] + sets["OpenCL.DebugInfo.100"]["operand_kinds"]
    return {
        "instructions": instruction_rows(core),
        "sets": {name: instruction_rows(grammar) for name, grammar in sets.items()},
        "values": enumeration_rows(kinds, "ValueEnum"),
        "masks": enumeration_rows(kinds, "BitEnum"),
        "pairs": {kind["kind"]: kind["bases"] for kind in kinds if "bases" in kind},
    }


if __name__ == "__main__":
    OUTPUT.write_text(json.dumps(tables(Path(sys.argv[1])), indent=0) + "\n")
