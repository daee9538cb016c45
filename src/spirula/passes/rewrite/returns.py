"""Moves returns to the ends of a function, where inlining needs no jump for them.

if (c) return a;            if (c) { return a; }
rest;                       else { rest; return b; }
return b;
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import ops
from spirula.ir.traversal import is_terminated
from spirula.ir.values import Block, If

_DEEPEST: Final = 8


def nest_early_returns(block: Block, depth: i64 = 0) -> None:
    """`block` is one after which its function ends."""
    for index, branch in enumerate(block):
        if not isinstance(branch, If) or branch.results:
            continue
        if branch is not block[-1]:
            if not _returns(branch.then) and not _returns(branch.otherwise):
                continue
            other = branch.otherwise if _returns(branch.then) else branch.then
            if other and other[-1].op is ops.YIELD:
                other.pop()
            if not is_terminated(other):
                other.extend(block[index + 1 :])
            del block[index + 1 :]
        if depth < _DEEPEST:
            nest_early_returns(branch.then, depth + 1)
            nest_early_returns(branch.otherwise, depth + 1)
        return


def _returns(block: Block) -> bool:
    return len(block) > 0 and block[-1].op is ops.RETURN
