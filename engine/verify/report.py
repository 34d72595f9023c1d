"""Every check's result, with what identifies the engine that was checked."""

import hashlib
import time
from collections.abc import Callable, Sequence
from typing import Any

from upcard.engine.kernel_cache import ENGINE
from upcard.engine.verify.approximations import measure_shortcuts
from upcard.engine.verify.checks import CHECKS, EngineCheck
from upcard.engine.version import VERSION


def verify(
    checks: Sequence[EngineCheck] = CHECKS,
    on_start: Callable[[EngineCheck], None] = lambda check: None,
) -> dict[str, Any]:
    started, results = time.perf_counter(), []
    for check in checks:
        on_start(check)
        results.append(_result(check))
    return {
        "version": VERSION,
        "engine_hash": engine_hash(),
        "passed": all(result["passed"] for result in results),
        "checks": results,
        "shortcuts": [s._asdict() | {"points_off": s.points_off} for s in measure_shortcuts()],
        "seconds": time.perf_counter() - started,
    }


def engine_hash() -> str:
    """SHA-256 over the name and text of each source file, whatever its line endings."""
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(ENGINE).as_posix() for file in ENGINE.rglob("*.py")):
        digest.update(f"{name}\0{(ENGINE / name).read_text(encoding='utf-8')}\0".encode())
    return digest.hexdigest()


def _result(check: EngineCheck) -> dict[str, Any]:
    comparisons = list(check.compare())
    closest_call = max(comparisons, key=lambda c: (not c.passed, c.difference / c.tolerance))
    return {
        "name": check.name,
        "against": check.against,
        "passed": closest_call.passed,
        "difference": closest_call.difference,
        "tolerance": closest_call.tolerance,
        "comparisons": [c._asdict() | {"passed": c.passed} for c in comparisons],
    }
