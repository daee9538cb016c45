"""The steps of one compilation, from source to SPIR-V."""

from __future__ import annotations

from importlib import import_module
from typing import Final, Protocol, cast, final

from librt.strings import read_u32_be, read_u32_le

from spirula.ir import codes
from spirula.ir.builder import TooMuchCodeError
from spirula.ir.module import Module
from spirula.options.record import Options
from spirula.passes.schedule import run_passes
from spirula.source import limits
from spirula.source.checking import VERIFYING
from spirula.source.diagnostics import ERROR, WARNING, CompileError, Diagnostic
from spirula.source.files import NOWHERE, SourceFile, SourceMap
from spirula.source.guard import COMPILING
from spirula.source.report import AbandonedError, Report
from spirula.source.symbols import SymbolTable
from spirula.spirv.writer.module import write_module


class _FrontEnd(Protocol):
    """What each language's `translate` module offers."""

    def new_symbols(self) -> SymbolTable: ...

    def translate(
        self, file: SourceFile, symbols: SymbolTable, options: Options, report: Report
    ) -> Module: ...
    def syntax_outline(
        self, file: SourceFile, symbols: SymbolTable, options: Options, report: Report
    ) -> str: ...
    def preprocessed(
        self, file: SourceFile, symbols: SymbolTable, options: Options, report: Report
    ) -> str: ...


_front_ends: Final[dict[str, _FrontEnd]] = {}


@final
class Output:
    def __init__(self, sources: SourceMap) -> None:
        self.sources = sources
        self.spirv = b""
        self.text = ""
        self.module: Module | None = None
        self.warnings: list[Diagnostic] = []
        self.dependencies: list[str] = []


def run(source: str | bytes, path: str, options: Options, emit: str = "spirv") -> Output:
    """Compile as far as `emit` says: "preprocessed", "ast", "none" (to check), "ir" or "spirv"."""
    output = Output(SourceMap())
    report = Report(output.sources)
    fault: Exception | None = None
    with COMPILING:
        try:
            _run_steps(_read(source, path, report), options, report, emit, output)
        except AbandonedError:
            pass
        except TooMuchCodeError as excess:
            report.error(excess.at, str(excess))
        except Exception as error:
            # After an error the IR need not be sound, and what trips over it is only an echo.
            if report.error_count == 0 or VERIFYING:
                fault = error
                _report_fault(report, error)
    diagnostics = _apply_warning_options(report.diagnostics(), options)
    for diagnostic in diagnostics:
        if diagnostic.severity == ERROR:
            raise CompileError(diagnostics) from fault
    output.warnings = diagnostics
    paths = [file.path for file in output.sources.files if not file.path.startswith("<")]
    output.dependencies = paths if len(paths) < 2 else list(dict.fromkeys(paths))
    return output


def _read(source: str | bytes, path: str, report: Report) -> SourceFile:
    if len(source) > limits.SOURCE_BYTES:
        report.sources.add_file(path, "")
        report.fatal(
            NOWHERE, f"the source is larger than the limit of {limits.SOURCE_BYTES >> 20} MB"
        )
    file = report.sources.add_file(path, source)
    if read_u32_le(file.data, 0) == codes.MAGIC or read_u32_be(file.data, 0) == codes.MAGIC:
        report.fatal(NOWHERE, "this is a SPIR-V module, not a shader's source")
    report.progress = file.base
    return file


def _run_steps(
    file: SourceFile, options: Options, report: Report, emit: str, output: Output
) -> None:
    front_end = _front_end(options.language or "")
    symbols = front_end.new_symbols()
    try:
        if emit == "preprocessed":
            output.text = front_end.preprocessed(file, symbols, options, report)
            return
        if emit == "ast":
            output.text = front_end.syntax_outline(file, symbols, options, report)
            return
        if emit != "none" and _is_blank(file):
            report.fatal(NOWHERE, "the source is empty")
        module = output.module = front_end.translate(file, symbols, options, report)
    finally:
        symbols.forget()
    if report.error_count or emit == "none":
        return
    if not module.entry_points:
        report.fatal(NOWHERE, "the source has no entry point")
    run_passes(module, options, report)
    if report.error_count:
        return
    if emit == "ir":
        from spirula.ir.printer import print_module

        output.text = print_module(module)
    else:
        output.spirv = write_module(module, options, report)
        module.drop_code()


def _is_blank(file: SourceFile) -> bool:
    return file.data[0] <= ord(" ") and not file.data[: file.size].strip()


def _front_end(language: str) -> _FrontEnd:
    """Imported when first asked for, since a process pays for each."""
    front_end = _front_ends.get(language)
    if front_end is None:
        front_end = cast(_FrontEnd, import_module(f"spirula.{language}.translate"))
        _front_ends[language] = front_end
    return front_end


def _report_fault(report: Report, error: Exception) -> None:
    if isinstance(error, MemoryError):
        report.error(report.progress, "the compiler ran out of memory")
        return
    message = report.error(report.progress, f"internal error: {type(error).__name__}: {error}")
    message.note(
        NOWHERE,
        "this is Spirula's fault: please report it, with the shader and the options",
    )


def _apply_warning_options(diagnostics: list[Diagnostic], options: Options) -> list[Diagnostic]:
    kept: list[Diagnostic] = []
    for diagnostic in diagnostics:
        if diagnostic.severity == WARNING:
            if options.warnings == "ignore" or diagnostic.name in options.disabled_warnings:
                continue
            if options.warnings == "error":
                diagnostic.severity = ERROR
        kept.append(diagnostic)
    return kept
